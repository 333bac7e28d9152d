// The findings, each with its source, its stack and its test.

const FINDINGS_OPEN = 5, EXCERPT_LINES_AROUND = 3;

// The most severe come first. Each has its number, by which links and tests name it.
function rankedFindings() {
  return run.findings.map((finding, index) => ({...finding, number: index + 1}))
    .sort((a, b) => a.severity.rank - b.severity.rank);
}

function findingHeading(finding) {
  return [
    html(`span.pill.${finding.known ? "unknown" : "bugs"}`, {title: finding.meaning}, finding.kind),
    html("span.pill.severity", {title: finding.severity.meaning}, finding.severity.name),
    finding.known && html("span.pill", {title: "The baseline has it too"}, "known"),
    html("span.message", finding.message),
    html("span.place.faint", placeText(finding.place) || finding.place.function)
  ];
}

// Where the file's text is not on the page, `quote` has the line as it was in the run.
function excerpt(place, around, quote = []) {
  const file = run.files[place.source - 1];
  if (file?.isModule) return instructionExcerpt(file, place.line, around);
  if (!place.line || !(file?.text || quote.length)) return null;
  const first = file?.text ? Math.max(1, place.line - around) : place.line;
  const lines = file?.text ? highlighted(file, first, place.line + around) : quote;
  const row = (code, index) => html(
    `div.line.${around && first + index === place.line ? "faulty" : ""}`,
    html("span.number", first + index), html("code", code));
  return html("div.code.excerpt", lines.map(row));
}

function stackList({frames, leftOut}) {
  const item = ({place, times}) =>
    html("li", functionAt(place), times > 1 && html("span.faint", ` × ${formatCount(times)}`));
  return html(
    "ol.stack", frames.map(item), leftOut > 0 && html("li.faint", `${formatCount(leftOut)} more`));
}

function findingBody(finding) {
  const note =
    ({text, place}) => [html("p.note", sentence(text), " ", placeLink(place)), excerpt(place, 0)];
  const where = html(
    "div", html("h3", "Place"), html("p", functionAt(finding.place)),
    excerpt(finding.place, EXCERPT_LINES_AROUND, finding.quote), finding.notes.map(note),
    finding.notesLeftOut > 0 && html("p.note", `And ${formatCount(finding.notesLeftOut)} more.`),
    finding.conditional && html("p.note", "This rests on something that a real run need not do."),
    finding.unconfirmable &&
      html("p.note", `No sanitizer can confirm it: ${finding.unconfirmable}.`));
  const stack =
    finding.stack.frames.length > 0 && [html("h3", "Call stack"), stackList(finding.stack)];
  return html(
    "div.columns", where, html("div", stack, testPanel(finding.test, {withOutcome: false})));
}

// A body is built when it is first opened, since a run can have thousands.
function findingCard(finding, open) {
  const details =
    html("details.card.finding", {open: open && ""}, html("summary", findingHeading(finding)));
  const complete = () => {
    if (details.open && details.children.length === 1) details.append(findingBody(finding));
  };
  complete();
  return extend(details, {ontoggle: complete});
}

function findingsView(number) {
  if (!run.findings.length) return emptyView("No finding", verdictWords()[1]);
  const findings = rankedFindings();
  const chosen = findings.findIndex(finding => finding.number === number);
  const cards = findings.map(
    (finding, index) => findingCard(finding, number ? index === chosen : index < FINDINGS_OPEN));
  afterShowing.push(() => {
    cards[chosen]?.scrollIntoView({block: "nearest"});
    cards[chosen]?.firstChild.focus();
  });
  const texts = findings.map(
    ({
      kind,
      severity,
      message,
      place
    }) => [kind, severity.name, message, place.function, placeFile(place)].join(" ").toLowerCase());
  const filter = query =>
    cards.forEach((each, index) => each.hidden = !texts[index].includes(query));
  return [cards.length > 1 && html("div.toolbar", searchBox("Filter findings", filter)), cards];
}
