// The solver's stages, and every counter.

function stageTable(stages) {
  const answers = sum(stages, stage => stage.answers),
        seconds = sum(stages, stage => stage.seconds);
  const gauge = (text, part, whole, tone) => html("span.gauge", text, meter(part, whole, tone));
  return table(
    [
      {
        title: "Stage",
        cell: stage => [html("code", stage.name), html("div.faint", sentence(stage.meaning))]
      },
      {title: "Tries", numeric: true, cell: stage => formatCount(stage.tries)},
      {
        title: "Answers",
        numeric: true,
        cell: stage => gauge(formatCount(stage.answers), stage.answers, answers, "accent")
      },
      {
        title: "Time",
        numeric: true,
        cell: stage => gauge(formatSeconds(stage.seconds), stage.seconds, seconds, "hot")
      },
    ],
    stages.filter(stage => stage.tries || stage.seconds));
}

function counterTable(counters) {
  return table(
    [
      {title: "Counter", cell: ([name]) => html("code", name)},
      {title: "Count", numeric: true, cell: ([, {value}]) => formatCount(value)},
      {title: "Meaning", cell: ([, {meaning}]) => html("span.faint", sentence(meaning))},
    ],
    Object.entries(counters));
}

function solverView() {
  if (!run.finished) return unfinishedView("No record of the solver yet");
  const {stages, counters} = run.solver;
  const count = name => counters[`solver.${name}`].value;
  const seconds = sum(stages, stage => stage.seconds);
  const queries = count("queries"), hard = count("backend_queries");
  return [
    html(
      "div.tiles", tile("Queries", formatCount(queries)),
      tile(
        "Reached SAT or SMT", formatCount(hard),
        queries > 0 && html("small", `${formatShare(hard, queries)} of queries`)),
      tile("Given up", formatCount(count("backend_unknowns"))),
      tile(
        "Solver time", formatSeconds(seconds),
        html("small", `${formatShare(seconds, run.totals.seconds)} of the run`))),
    stages.some(stage => stage.tries) &&
      card(
        "Stages", hint("A query goes down the stages until one can answer it."),
        stageTable(stages)),
    card("Counters", counterTable(counters))
  ];
}
