// A file's lines with their coverage. A line that has code opens to show a test that reaches it.

// A browser takes seconds to lay out a file of many more lines, so that is shown in parts.
const LISTING_LINES = 4000;

function lineState(record, sides) {
  if (!record) return "";
  return !isCovered(record) ? "missed" : countCovered(sides) < sides.length ? "partial" : "covered";
}

function branchList(file, sides, onTest) {
  const side = each => {
    const label = !each.target    ? "onwards"
                  : file.isModule ? `to ${formatAddress(each.target)}`
                  : each.target === each.line ? "on this line"
                                              : `to line ${each.target}`;
    if (!isCovered(each)) return html("span.side.missed", `✗ ${label}`);
    return each.test ? extend(
                         button(`✓ ${label}`, () => onTest(each.test)),
                         {class: "side", title: `Show test ${each.test}`})
                     : html("span.side", `✓ ${label}`);
  };
  const row = branch =>
    [branch[0].column ? `Column ${branch[0].column}` : "Branch",
     html("div.sides", branch.map(side))];
  return facts(...[...groupBy(sides, each => each.ordinal).values()].map(row));
}

function linePanel(file, record, sides) {
  const noun = coverageNoun([file]);
  if (!isCovered(record))
    return html("div.panel", html("p", `No explored path reached this ${noun}.`));
  const test = html("div", {"aria-live": "polite"}, testPanel(record.test));
  return html(
    "div.panel", html("p", `This ${noun} first ran after ${formatSeconds(record.seconds)}.`),
    sides.length > 0 &&
      [html("h3", "Branches"), branchList(file, sides, number => fill(test, testPanel(number)))],
    test);
}

function lineFindings(fileNumber) {
  const numbered = run.findings.map((finding, index) => ({...finding, number: index + 1}));
  return groupBy(
    numbered.filter(({place}) => place.source === fileNumber), ({place}) => place.line);
}

function lineRow(file, line, code, record, sides) {
  const state = lineState(record, sides);
  const taken = sides.length > 0 && `${countCovered(sides)}/${sides.length}`;
  return html(
    `div.line.${state}`, {id: `line-${line}`},
    record && {role: "button", tabindex: -1, "aria-expanded": "false"},
    html("span.number", file.isModule ? formatAddress(line) : line),
    html(
      "span.mark", {title: taken && `${taken} branches taken`}, state === "missed" ? "✗" : taken),
    html("code", code));
}

function listing(file, fileNumber, askedLine) {
  const records = new Map(file.lines.map(record => [record.line, record]));
  const branches = groupBy(file.branches, side => side.line);
  const findings = lineFindings(fileNumber);
  const sidesOf = line => branches.get(line) ?? [];
  const stops = [...records.keys()];
  const gaps = stops.filter(line => lineState(records.get(line), sidesOf(line)) !== "covered");
  // Debug information may name a line past the end of the text.
  const instructions = instructionsOf(file);
  const written = (file.text ?? []).map((_, index) => index + 1);
  const numbers = instructions.length
                    ? instructions.map(each => each.address)
                    : [...written, ...stops.filter(line => line > written.length)];

  const code = html("div.code.listing");
  const rowOf = line => code.querySelector(`#line-${line}`);
  let current = 0, panel = null;

  function showPart(index) {
    const start = index - index % LISTING_LINES, end = start + LISTING_LINES;
    const shown = instructions.slice(start, end);
    const texts = file.text ? highlighted(file, start + 1, end) : shown.map(instructionCode);
    const annotation = ({number, kind, message}) =>
      html("a.annotation", {href: `#findings/${number}`}, html("b", kind), " ", message);
    const row = (line, offset) =>
      [shown[offset]?.routine && html("h3.routine", shown[offset].routine),
       lineRow(file, line, texts[offset], records.get(line), sidesOf(line)),
       findings.get(line)?.map(annotation)];
    const more = (label, at) => at in numbers && button(label, () => moveTo(numbers[at]));
    fill(
      code, more("Earlier lines", start - 1), numbers.slice(start, end).map(row),
      more("Later lines", end));
  }

  // The current line is the listing's one stop for the Tab key.
  function makeCurrent(line) {
    rowOf(current)?.setAttribute("tabindex", -1);
    if (!rowOf(line)) showPart(numbers.indexOf(line));
    current = line;
    return extend(rowOf(line), {tabindex: 0});
  }

  function moveTo(line, block = "nearest") {
    if (!line) return;
    makeCurrent(line).focus({preventScroll: true});
    rowOf(line).scrollIntoView({block});
  }

  function close() {
    code.querySelector("[aria-expanded=true]")?.setAttribute("aria-expanded", "false");
    panel?.remove();
  }

  function toggle() {
    const row = rowOf(current), wasClosed = row.getAttribute("aria-expanded") === "false";
    const top = row.getBoundingClientRect().top;
    close();
    scrollBy(0, row.getBoundingClientRect().top - top);  // the line stays under the pointer
    if (!wasClosed) return;
    panel = linePanel(file, records.get(current), sidesOf(current));
    extend(row, {"aria-expanded": "true"}).after(panel);
    panel.scrollIntoView({block: "nearest"});
    history.replaceState(null, "", `#source/${fileNumber}/${current}`);
  }

  const after = lines => lines.find(line => line > current);
  const before = lines => lines.findLast(line => line < current);
  const onLineKey = onKeys({
    ArrowDown: () => moveTo(after(stops)),
    ArrowUp: () => moveTo(before(stops)),
    n: () => moveTo(after(gaps) ?? gaps[0], "center"),
    p: () => moveTo(before(gaps) ?? gaps.at(-1), "center"),
    Enter: toggle,
    " ": toggle,
  });
  const onEscape = onKeys({
    Escape: () => {
      close();
      moveTo(current);
    }
  });
  extend(
    code, {
      onkeydown: event => event.target.matches(".line") && onLineKey(event),
      onclick: event => {
        const row = event.target.closest(".line[role]");
        if (!row || !getSelection().isCollapsed) return;
        makeCurrent(Number(row.firstChild.textContent)).focus({preventScroll: true});
        toggle();
      }
    },
    {onkeydown: onEscape});

  // Without a line to go to, the keys start from the first that has code.
  const isAsked = numbers.includes(askedLine);
  if (numbers.length) makeCurrent(isAsked ? askedLine : stops[0] ?? numbers[0]);
  if (isAsked) {
    afterShowing.push(() => {
      moveTo(askedLine, "center");
      toggle();
    });
  }
  return code;
}
