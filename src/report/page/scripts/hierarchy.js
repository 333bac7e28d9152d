// What the flame graph and the execution tree share: their nodes, and moving among those by key.

// Each record names its `parent` by a number from 1, which comes before its own, or by 0 for
// `top`. Returns a node for each, with its `parent` and its `children`.
function linkNodes(records, top) {
  const nodes = [];
  for (const record of records) {
    const node = {...record, parent: nodes[record.parent - 1] ?? top, children: []};
    node.parent?.children.push(node);
    nodes.push(node);
  }
  return nodes;
}

function ancestorsOf(node) {
  const ancestors = [];
  for (let at = node.parent; at; at = at.parent) ancestors.push(at);
  return ancestors.reverse();
}

// `rows()` gives the nodes that are drawn: a list for each level, from left to right.
function hierarchyKeys({rows, current, select, zoom, reset}) {
  const level = () => rows().findIndex(row => row.includes(current()));
  const go = node => node && select(node);
  const beside = step => () => {
    const row = rows()[level()] ?? [];
    go(row[row.indexOf(current()) + step]);
  };
  return onKeys({
    ArrowLeft: beside(-1),
    ArrowRight: beside(1),
    ArrowUp: () => go(current().parent),
    ArrowDown: () => go(rows()[level() + 1]?.find(node => node.parent === current())),
    Enter: () => zoom(current()),
    Escape: reset,
  });
}

function hierarchyKeyHelp() {
  return keyHelp(["← ↑ ↓ →", "move"], ["Enter", "zoom in"], ["Esc", "zoom out"]);
}
