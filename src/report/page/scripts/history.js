// Coverage and paths over time.

// A point for each time at which one more of the items first ran.
function growth(items, valueOf) {
  const times = items.filter(isCovered).map(item => item.seconds).sort((a, b) => a - b);
  return times.map((seconds, index) => [seconds, valueOf(index + 1)]);
}

function progressOf(key) {
  return run.progress.map(row => [row.seconds, row[key]]);
}

function coverageSeries(label, tone, items) {
  return {label, tone, steps: true, points: growth(items, count => 100 * count / items.length)};
}

function coverageChart() {
  const lines = run.files.flatMap(file => file.lines);
  const branches = run.files.flatMap(file => file.branches);
  if (!lines.length) {
    const series = [{label: "Lines", tone: "good", points: progressOf("lines")}];
    return run.totals.lines_covered > 0 && card("Coverage over time", chart(series, formatCount));
  }
  const label = sentence(`${coverageNoun(run.files)}s`);
  const series =
    [coverageSeries(label, "good", lines), coverageSeries("Branches", "accent", branches)];
  const last = largest([lines, branches].flat(), item => item.seconds ?? 0);
  return card(
    "Coverage over time", chart(series, share => `${Math.floor(share)}%`, 100),
    last > 0 && hint(`The last new line or branch ran after ${formatSeconds(last)}.`));
}

// A run of a few samples has no shape to show.
function pathsChart() {
  const series = [
    {label: "Ended", tone: "accent", points: progressOf("paths")},
    {label: "Waiting", tone: "caution", points: progressOf("waiting")},
  ];
  return run.progress.length > 3 && card("Paths over time", chart(series, formatShortCount));
}

function historyCards() {
  const cards = [coverageChart(), pathsChart()].filter(Boolean);
  return cards.length > 0 && html("div.columns", cards);
}
