// The flame graph: callers above their callees, each as wide as its cost with theirs, and coloured
// by its own score.

const FLAME = {
  rowHeight: 22,
  leastPixels: 2,
  leastLabelPixels: 26,
  heats: 6
};

function timeCaused({nanoseconds = 0, solver_nanoseconds = 0, charged_nanoseconds = 0}) {
  return Math.max(nanoseconds - solver_nanoseconds, 0) + charged_nanoseconds;
}

const FLAME_MEASURES = [
  {title: "Time caused", format: formatNanoseconds, of: timeCaused},
  {title: "Time spent", format: formatNanoseconds, of: costs => costs.nanoseconds ?? 0},
  {title: "Terms made", format: formatCount, of: costs => costs.terms ?? 0},
  {title: "Forks", format: formatCount, of: costs => costs.forks ?? 0},
  {title: "Solver queries", format: formatCount, of: costs => costs.queries ?? 0},
];

// Returns the frames with their root first. Each has its `own` cost and its `total`.
function flameFrames(paths, measure) {
  const root = {place: {function: "all"}, score: 0, costs: {}, parent: null, children: []};
  const frames = [root, ...linkNodes(paths, root)];
  for (const frame of frames.slice().reverse()) {
    frame.own = measure.of(frame.costs);
    frame.total = frame.own + sum(frame.children, child => child.total);
    frame.children.sort((a, b) => b.total - a.total);
  }
  return frames;
}

// The frames that are wide enough to see, in rows. Each is given its `left` and `width`, 0 to 1.
function flameRows(zoomed, leastWidth) {
  const rows =
    [...ancestorsOf(zoomed), zoomed].map(frame => [Object.assign(frame, {left: 0, width: 1})]);
  for (;;) {
    const row = rows.at(-1).flatMap(caller => {
      let left = caller.left;
      for (const frame of caller.children) {
        Object.assign(frame, {left, width: frame.total / zoomed.total});
        left += frame.width;
      }
      return caller.children.filter(frame => frame.width >= leastWidth);
    });
    if (!row.length) return rows;
    rows.push(row);
  }
}

// The square root tells apart the many small scores.
function heatOf(score, topScore) {
  return topScore ? Math.round((FLAME.heats - 1) * Math.sqrt(score / topScore)) : 0;
}

function heatLegend(topScore) {
  const swatches = Array.from({length: FLAME.heats}, (_, heat) => html(`i.heat${heat}`));
  return html(
    "div.legend", html("span", "Own score: 0", html("span.ramp", swatches), topScore.toFixed(1)));
}

// A match inside another is not counted twice.
function matchSummary(frames, matches, measure) {
  const found = frames.filter(frame => frame.total && matches(frame));
  const outermost = found.filter(frame => !ancestorsOf(frame).some(matches));
  const share = formatShare(sum(outermost, frame => frame.total), frames[0].total);
  return found.length
           ? `${counted(found.length, "frame")}, ${share} of ${measure.title.toLowerCase()}`
           : "No match";
}

function frameDetails(frame, measure, whole) {
  const figure = (label, value) => html("span", html("span.faint", label), " ", value);
  return [
    html("span", functionAt(frame.place)),
    figure("With callees", `${measure.format(frame.total)} (${formatShare(frame.total, whole)})`),
    frame.parent &&
      [figure("Own", measure.format(frame.own)), figure("Score", frame.score.toFixed(2))]
  ];
}

// Returns the graph's `parts`, its `controls`, and `show`, which gives it call paths to draw.
function flameGraph() {
  const graph = html("div.flame", {tabindex: 0, role: "application", "aria-label": "Flame graph"});
  const details = html("div.details", {"aria-live": "polite"});
  const found = html("span.faint.found", {"aria-live": "polite"});
  const scale = html("div");
  let paths = [], measure = FLAME_MEASURES[0], query = "";
  let frames, rows, zoomed, current;
  const matches = frame => frame.parent && frame.place.function.toLowerCase().includes(query);
  const describe = frame => fill(details, frameDetails(frame, measure, frames[0].total));

  function select(frame) {
    current.element?.classList.remove("current");
    current = frame;
    current.element.classList.add("current");
    describe(current);
  }

  function draw() {
    const pixels = graph.clientWidth, topScore = largest(frames, frame => frame.score);
    const above = ancestorsOf(zoomed).length;
    const stylesOf = (frame, depth) => [depth < above && "above", frame.place.library && "library",
                                        query && (matches(frame) ? "match" : "dim")]
                                         .filter(Boolean);
    const box = (frame, depth) => frame.element = html(
      ["div.frame", `heat${heatOf(frame.score, topScore)}`, ...stylesOf(frame, depth)].join("."), {
        title: frame.place.function,
        style: {
          top: `${depth * FLAME.rowHeight}px`,
          left: `${100 * frame.left}%`,
          width: `${100 * frame.width}%`
        },
        onclick: () => zoom(frame),
        onpointerenter: () => describe(frame),
      },
      frame.width * pixels >= FLAME.leastLabelPixels && frame.place.function);
    rows = flameRows(zoomed, FLAME.leastPixels / pixels);
    fill(
      graph, {style: {height: `${rows.length * FLAME.rowHeight}px`}},
      rows.map((row, depth) => row.map(frame => box(frame, depth))));
    fill(found, query && matchSummary(frames, matches, measure));
    fill(scale, heatLegend(topScore));
    select(current);
  }

  function zoom(frame) {
    zoomed = current = frame;
    draw();
  }

  function rebuild() {
    frames = flameFrames(paths, measure);
    zoom(frames[0]);
  }

  // Enter in the search box goes to the widest match, and then to the next.
  function zoomToMatch() {
    const ranked =
      frames.filter(frame => frame.total && matches(frame)).sort((a, b) => b.total - a.total);
    if (query && ranked.length) zoom(ranked[(ranked.indexOf(zoomed) + 1) % ranked.length]);
  }

  const reset = () => zoom(frames[0]);
  const selectInView = frame => {
    select(frame);
    frame.element.scrollIntoView({block: "nearest"});
  };
  extend(graph, {
    onpointerleave: () => describe(current),
    onkeydown:
      hierarchyKeys({rows: () => rows, current: () => current, select: selectInView, zoom, reset})
  });
  const search = searchBox("Search functions", text => {
    query = text;
    draw();
  });
  extend(search, {onkeydown: onKeys({Enter: zoomToMatch})});
  const onchange = event => {
    measure = FLAME_MEASURES[event.target.selectedIndex];
    rebuild();
  };
  const widths = html("select", {onchange}, FLAME_MEASURES.map(({title}) => html("option", title)));
  drawings.push(() => frames && draw());
  return {
    controls: [search, found, html("label.pushed", "Width", widths), button("Zoom out", reset)],
    parts: [details, graph, html("div.toolbar", scale, hierarchyKeyHelp())],
    show(newPaths) {
      paths = newPaths;
      rebuild();
    }
  };
}
