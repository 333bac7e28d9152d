// The first view: the verdict, why the run is incomplete, and the run in figures.

const OVERVIEW_FINDINGS = 8, OVERVIEW_LOSSES = 20;

function verdictWords() {
  const findings = run.findings.length;
  const fresh = run.findings.filter(finding => !finding.known).length;
  const found = counted(findings, "finding") + (run.setup.baseline ? `, ${fresh} new` : "");
  if (!run.finished)
    return [
      findings ? `${found} so far` : "No finding so far", "The run is still going, or was killed."
    ];
  const explored = run.losses.length ? "Not every path was explored" : "Every path was explored";
  if (findings) return [found, `${explored}. Each finding has a test that reaches it.`];
  if (run.losses.length)
    return ["No finding, but no proof", `${explored}, so there may be bugs on the others.`];
  return ["Safe", `${explored}, and none has a finding.`];
}

function lossItem(loss) {
  return html(
    "li", sentence(loss.meaning), loss.detail && `: ${loss.detail}`,
    placeFile(loss.place) ? [", at ", placeLink(loss.place)]
                          : loss.place.function && [", in ", html("code", loss.place.function)],
    " ", html("span.faint", `· ${counted(loss.count, "path")} · ${loss.reason}`));
}

function verdictCard() {
  const [headline, explanation] = verdictWords();
  const losses = run.losses.slice(0, OVERVIEW_LOSSES).map(lossItem);
  if (run.losses.length > losses.length)
    losses.push(html("li.faint", `${run.losses.length - losses.length} more are in summary.json`));
  const assumptions = run.assumptions.map(text => html("li", sentence(text)));
  const list = (title, items) => items.length > 0 && [html("h3", title), html("ul", items)];
  return html(
    `section.card.verdict.${run.verdict}`, html("h2", headline), html("p", explanation),
    list("Incomplete because", losses), list("Assumptions", assumptions));
}

function coverageTile(label, covered, all) {
  const detail = all ? `${formatCount(covered)} of ${formatCount(all)}` : "not known";
  return tile(label, formatShare(covered, all), html("small", detail), meter(covered, all, "good"));
}

function totalTiles() {
  const totals = run.totals;
  const waiting = totals.waiting_states ? formatCount(totals.waiting_states) : "none";
  const megabytes =
    Math.max(totals.memory_bytes, largest(run.progress, row => row.memory)) / 2 ** 20;
  const label = sentence(`${coverageNoun(run.files)}s`);
  const lines = run.finished
                  ? coverageTile(label, totals.lines_covered, totals.lines)
                  : tile(label, formatCount(totals.lines_covered), html("small", "covered"));
  return html(
    "div.tiles", lines,
    run.finished && coverageTile("Branches", totals.branches_covered, totals.branches),
    tile("Paths", formatCount(totals.paths), html("small", `${waiting} left waiting`)),
    tile("Tests", formatCount(totals.tests)),
    tile("Time", formatSeconds(totals.seconds), html("small", `in ${formatMegabytes(megabytes)}`)));
}

function findingsCard() {
  const item = finding =>
    html("li", html("a", {href: `#findings/${finding.number}`}, findingHeading(finding)));
  const more = run.findings.length - OVERVIEW_FINDINGS;
  return card(
    "Findings", html("ul.finding-list", rankedFindings().slice(0, OVERVIEW_FINDINGS).map(item)),
    more > 0 && hint(html("a", {href: "#findings"}, `${formatCount(more)} more`)));
}

function setupCard() {
  const setup = run.setup;
  const row = (term, words) => words.length > 0 && [term, html("code", words.join(" "))];
  return card(
    "This run",
    facts(
      row("Program", setup.inputs), row("Arguments", setup.arguments.slice(1)),
      row("Compiler flags", setup.flags), row("Environment", setup.environment),
      row("Baseline", setup.baseline ? [setup.baseline] : []), row("Started in", [setup.directory]),
      row("Run folder", [setup.folder]), ["Reported by", `Tine ${run.version}`]));
}

function overviewView() {
  const advised = run.profile ? adviceList(run.profile.folded.functions) : null;
  const costliest =
    advised &&
    card("What cost the most", advised, hint(html("a", {href: "#profile"}, "See the profile")));
  return [
    verdictCard(), totalTiles(), run.findings.length > 0 && findingsCard(), historyCards(),
    html("div.columns", costliest, setupCard())
  ];
}
