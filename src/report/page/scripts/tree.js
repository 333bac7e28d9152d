// The execution tree. As many of its forks are drawn as stay legible, and zooming shows the rest.

const TREE = {
  rowHeight: 34,
  levels: 14,
  leafPixels: 18,
  margin: 18,
  labelLetter: 6.7
};

function pathsBelow(node) {
  return node.paths + node.waiting;
}

function isFork(node) {
  return node.children.length > 0 || pathsBelow(node) > 1;
}

// The forks that choose a program's arguments have no function.
function forkLabel({place}) {
  return place ? placeText(place) || place.function || "start-up" : "";
}

function treeTone(node) {
  return node.findings ? "bad" : node.waiting ? "caution" : "good";
}

// Forks on the way to findings are opened first, and then those with the most paths.
function openForks(root, mostLeaves) {
  const opened = new Set();
  const frontier = [{node: root, depth: 0}];
  while (opened.size + 1 < mostLeaves && frontier.length) {
    frontier.sort(
      ({node: a}, {node: b}) =>
        (a.findings > 0) - (b.findings > 0) || pathsBelow(a) - pathsBelow(b));
    const {node, depth} = frontier.pop();
    if (node.children.length && depth < TREE.levels) {
      opened.add(node);
      frontier.push(...node.children.map(child => ({node: child, depth: depth + 1})));
    }
  }
  return opened;
}

// Returns the nodes in rows, each with its `x` and `y`. Leaves are evenly spaced.
function treeRows(root, opened, width) {
  const rows = [];
  const spacing =
    (width - 2 * TREE.margin) / (sum([...opened], node => node.children.length - 1) + 1);
  let leaves = 0;
  (function arrange(node, depth) {
    (rows[depth] ??= []).push(node);
    const children = opened.has(node) ? node.children : [];
    children.forEach(child => arrange(child, depth + 1));
    node.y = TREE.margin + 6 + depth * TREE.rowHeight;
    node.x = children.length ? sum(children, child => child.x) / children.length
                             : TREE.margin + spacing * (leaves++ + 0.5);
  })(root, 0);
  return rows;
}

function treeEdge(node, root) {
  const {parent} = node, middle = (parent.y + node.y) / 2;
  const share = pathsBelow(node) / Math.max(pathsBelow(root), 1);
  return svg(`path.edge.${node.findings ? "bad" : ""}`, {
    d: `M${parent.x} ${parent.y}C${parent.x} ${middle} ${node.x} ${middle} ${node.x} ${node.y}`,
    "stroke-width": 1.2 + 8 * Math.sqrt(share)
  });
}

// A triangle stands for forks that are not drawn.
function treeMarker(node, isOpen) {
  if (isOpen) return svg("circle.fork", {cx: node.x, cy: node.y, r: 4});
  if (isFork(node))
    return svg(`path.leaf.${treeTone(node)}`, {d: `M${node.x} ${node.y - 4}l6.5 12h-13z`});
  return svg(`circle.leaf.${treeTone(node)}`, {cx: node.x, cy: node.y, r: 5});
}

// A fork is labelled if it is not where its parent is, and the next node in its row leaves room.
function treeLabels(row, opened, width) {
  return row.map((node, index) => {
    const text = forkLabel(node);
    const isNew = opened.has(node) && !(opened.has(node.parent) && forkLabel(node.parent) === text);
    const room = (row[index + 1]?.x ?? width) - node.x - 20;
    return isNew && text.length * TREE.labelLetter <= room &&
           svg("text", {x: node.x + 12, y: node.y - 4}, text);
  });
}

function treeDetails(node) {
  const title = isFork(node) ? "Fork" : node.waiting ? "Waiting path" : "Path";
  const counts = facts(
    node.place && ["At", node.place.function ? functionAt(node.place) : forkLabel(node)],
    ["Depth", counted(ancestorsOf(node).length, "fork")],
    ["Paths", `${formatCount(node.paths)} ended, ${formatCount(node.waiting)} waiting`],
    ["Tests", formatCount(node.tests)], ["Findings", formatCount(node.findings)]);
  const isCut = isFork(node) && !node.children.length;
  return [
    html("h2", title), counts, isCut && hint("The run did not keep the forks below this one."),
    testPanel(node.test)
  ];
}

function treeView() {
  if (!run.finished) return unfinishedView("No execution tree yet");
  if (!run.tree.length) return emptyView("No execution tree", "The run did not keep one.");
  const [root] = linkNodes(run.tree, null);
  const graph =
    html("div.tree", {tabindex: 0, role: "application", "aria-label": "Execution tree"});
  const details = html("section.card", {"aria-live": "polite"});
  const ring = svg("circle.ring", {r: 11});
  let rows, zoomed = root, current = root;

  function select(node) {
    current = node;
    if (!rows.flat().includes(node)) return zoom(node);
    extend(ring, {cx: node.x, cy: node.y + 1});
    fill(details, treeDetails(node));
  }

  function draw() {
    const width = graph.clientWidth;
    const opened = openForks(zoomed, width / TREE.leafPixels);
    rows = treeRows(zoomed, opened, width);
    const nodes = rows.flat();
    const target = node => svg(
      "circle.target", {cx: node.x, cy: node.y, r: 11},
      {onclick: () => node === current ? zoom(node) : select(node)},
      svg("title", `${forkLabel(node)} (${counted(pathsBelow(node), "path")})`));
    fill(
      graph, svg(
               "svg", {height: rows.at(-1)[0].y + TREE.margin},
               nodes.slice(1).map(node => treeEdge(node, zoomed)),
               nodes.map(node => treeMarker(node, opened.has(node))),
               rows.map(row => treeLabels(row, opened, width)), ring, nodes.map(target)));
    select(nodes.includes(current) ? current : zoomed);
  }

  function zoom(node) {
    if (!node.children.length && node !== root) return;
    zoomed = current = node;
    draw();
  }

  const reset = () => zoom(root);
  extend(
    graph,
    {onkeydown: hierarchyKeys({rows: () => rows, current: () => current, select, zoom, reset})});
  drawings.push(draw);
  const help = hint(
    "A thicker branch has more paths, and a triangle stands for more forks. ",
    "Click a node for its test, and again to zoom in.");
  const key = legend(["good", "Explored"], ["caution", "Paths left waiting"], ["bad", "A finding"]);
  const drawing = card(
    "Execution tree", help, button("Zoom out", reset), graph,
    html("div.toolbar", key, hierarchyKeyHelp()));
  return html("div.beside", drawing, details);
}
