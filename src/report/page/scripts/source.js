// The source view: the list of files, and one of them.

function isCovered(lineOrBranch) {
  return "seconds" in lineOrBranch;
}

function countCovered(items) {
  return items.filter(isCovered).length;
}

function folderOf(file) {
  return file.name.slice(0, file.name.lastIndexOf("/") + 1);
}

// The folders that every file is in.
function commonFolder(files) {
  let common = folderOf(files[0]);
  for (const file of files) {
    while (!file.name.startsWith(common)) common = common.replace(/[^/]*\/$/, "");
  }
  return common;
}

function fileList(current) {
  const faulty = new Set(run.findings.map(finding => finding.place.source));
  const common = commonFolder(run.files);
  const entries = run.files.map((file, index) => ({file, number: index + 1}));
  entries.sort((a, b) => a.file.name < b.file.name ? -1 : 1);
  const link = ({file, number}) => html(
    "a", {href: `#source/${number}`, title: file.name, tabindex: -1},
    number === current && {"aria-current": "true", tabindex: 0},
    html("span.name", baseName(file.name)),
    faulty.has(number) && html("i.swatch.bad", {title: "It has a finding"}),
    html("span.faint", formatShare(countCovered(file.lines), file.lines.length)),
    meter(countCovered(file.lines), file.lines.length, "good"));
  const group = ([
    folder, members
  ]) => [folder !== common && html("h3", folder.slice(common.length)), members.map(link)];

  const list = html("div.file-list");
  function filter(query) {
    const matching =
      entries.filter(({file}) => file.name.slice(common.length).toLowerCase().includes(query));
    const groups = [...groupBy(matching, ({file}) => folderOf(file))];
    fill(list, groups.sort(([a], [b]) => a < b ? -1 : 1).map(group));
  }
  filter("");
  afterShowing.push(() => {
    list.scrollTop = list.querySelector("[aria-current]").offsetTop - list.clientHeight / 2;
  });
  const move = step => () => {
    const links = [...list.querySelectorAll("a")];
    links[links.indexOf(document.activeElement) + step]?.focus();
  };
  const onkeydown = onKeys({ArrowDown: move(1), ArrowUp: move(-1)});
  return html(
    "nav.card.files", {"aria-label": "Files", onkeydown}, searchBox("Filter files", filter), list);
}

function fileHeading(file) {
  const share = (items, noun) =>
    items.length > 0 && html(
                          "span", html("b", formatShare(countCovered(items), items.length)),
                          ` of ${counted(items.length, ...noun)}`);
  const problem = file.changed ? "has changed since the run" : "cannot be read";
  return html(
    "div.file-heading",
    html(
      "div.toolbar", html("h2", {title: file.name}, baseName(file.name)),
      share(file.lines, [coverageNoun([file])]), share(file.branches, ["branch", "branches"])),
    !(file.text || file.routines) &&
      html("p.note", `${file.name} ${problem}, so its text is not shown.`),
    html(
      "div.toolbar",
      legend(["good", "Covered"], ["caution", "A branch was not taken"], ["bad", "Not covered"]),
      keyHelp(["↑ ↓", "line"], ["Enter", "its test"], ["n p", "next or previous gap"])));
}

function sourceView(asked, line) {
  if (!run.finished) return unfinishedView("No coverage by line yet");
  if (!run.solver.counters["engine.instructions"].value)
    return emptyView("No source", "The run stopped before the program started.");
  if (!run.files.length)
    return emptyView(
      "No source", "No line of the program is known. Was it compiled with ", html("code", "-g"),
      "?");
  const number = run.files[asked - 1] ? asked : 1;
  const file = run.files[number - 1];
  const pane = html("section.card.file", fileHeading(file), listing(file, number, line));
  return run.files.length > 1 ? html("div.source", fileList(number), pane) : pane;
}
