// The profile: the flame graph, advice, and the ranked functions and lines.

const MOST_SCORE = 5;

function adviceList(entries) {
  const item = ({place, antipattern, advice}) => html(
    "li", html("p", functionAt(place), " ", html("span.pill", antipattern)),
    html("p.faint", advice));
  const advised = entries.filter(entry => entry.advice);
  return advised.length ? html("ul.advice", advised.map(item)) : null;
}

function costColumn(title, key, format, meaning) {
  const cell = ({costs}) => costs[key] ? format(costs[key]) : html("span.faint", "–");
  return {title, meaning, numeric: true, cell};
}

function rankingTable(title, entries) {
  const score = entry =>
    html("span.gauge", entry.score.toFixed(2), meter(entry.score, MOST_SCORE, "hot"));
  return table(
    [
      {title, cell: entry => functionAt(entry.place)},
      {title: "Score", meaning: "Five statistics, each from 0 to 1, summed", cell: score},
      costColumn(
        "Time", "nanoseconds", formatNanoseconds,
        "Time spent here, waiting for the solver included"),
      costColumn(
        "Charged", "charged_nanoseconds", formatNanoseconds,
        "The solver's time on terms made here"),
      costColumn("Terms", "terms", formatCount, "Terms first made here"),
      costColumn(
        "Unused", "unused_terms", formatCount, "Those of them that never reached the solver"),
      costColumn(
        "Unions", "union_size", formatCount, "Ways in which a state or a value split here"),
      costColumn(
        "Merges", "merge_cases", formatCount, "Cases that were joined into one value here"),
    ],
    entries);
}

function profileView() {
  if (!run.profile)
    return emptyView("No profile", "This run had ", html("code", "--no-profile"), ".");
  if (!run.profile.folded.paths.length)
    return emptyView("No profile", "The run has saved no costs.");
  const flame = flameGraph(), rankings = html("div.rows");
  function show(unfolded) {
    const {paths, functions, lines} = unfolded ? run.profile.unfolded : run.profile.folded;
    const advice = adviceList(functions);
    flame.show(paths);
    fill(
      rankings, advice && card("What to try", advice),
      card("Costliest functions", rankingTable("Function", functions)),
      card("Costliest lines", rankingTable("Line", lines)));
  }
  afterShowing.push(() => show(false));
  return [
    card(
      "Flame graph",
      hint(
        "Time caused counts the solver's time where its terms were made. ",
        "A cost inside libc is shown at your call, unless you unfold it."),
      html("div.toolbar", flame.controls, checkbox("Unfold libc", show)), flame.parts),
    rankings
  ];
}
