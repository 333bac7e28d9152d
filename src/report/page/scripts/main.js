// Reads the run, and shows the view that the address names, as in #source/2/140.

const run = JSON.parse(document.getElementById("run").textContent);

// What the view does once it is on the page, and what it does then and at each change of width.
const afterShowing = [];
const drawings = [];

const views = {
  overview: {title: "Overview", make: overviewView},
  findings: {title: "Findings", make: findingsView, count: run.findings.length},
  source: {title: "Source", make: sourceView},
  profile: {title: "Profile", make: profileView},
  tree: {title: "Tree", make: treeView},
  solver: {title: "Solver", make: solverView},
};

function showView() {
  const [asked, ...numbers] = location.hash.slice(1).split("/");
  const name = Object.keys(views).includes(asked) ? asked : "overview";
  for (const link of document.getElementById("views").children)
    link.setAttribute("aria-current", link.hash === `#${name}` ? "page" : "false");
  afterShowing.length = drawings.length = 0;
  fill(document.getElementById("view"), views[name].make(...numbers.map(Number)));
  scrollTo(0, 0);
  [...drawings, ...afterShowing].forEach(action => action());
}

function showHeader() {
  const program = run.setup.inputs.map(baseName).join(", ");
  document.title = `${program}: ${run.verdict} · Tine`;
  fill(document.getElementById("program"), program);
  fill(document.getElementById("verdict"), html(`span.pill.${run.verdict}`, run.verdict));
  const link = ([name, {title, count}]) =>
    html("a", {href: `#${name}`}, title, count > 0 && html("span.count", formatCount(count)));
  fill(document.getElementById("views"), Object.entries(views).map(link));
}

function followTheme() {
  const root = document.documentElement;
  const toggle = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const choose = dark => toggle.setAttribute("aria-pressed", root.classList.toggle("dark", dark));
  choose(system.matches);
  system.addEventListener("change", () => choose(system.matches));
  toggle.addEventListener("click", () => choose(!root.classList.contains("dark")));
}

function followWidth() {
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) drawings.forEach(draw => draw());
    width = innerWidth;
  });
}

function followShortcuts() {
  const actions = {"/": () => document.querySelector("input[type=search]")?.focus()};
  Object.keys(views).forEach((name, index) => actions[index + 1] = () => location.hash = name);
  const act = onKeys(actions);
  addEventListener("keydown", event => {
    if (!event.target.matches("input[type=search], select")) act(event);
  });
}

// By then every file's constants are set, whatever the order that the files were joined in.
addEventListener("DOMContentLoaded", () => {
  followTheme();
  followWidth();
  followShortcuts();
  showHeader();
  addEventListener("hashchange", () => {
    document.getElementById("view").focus({preventScroll: true});
    showView();
  });
  showView();
});
