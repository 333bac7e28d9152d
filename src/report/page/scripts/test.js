// One test: its input, what it is predicted to do, and how to run it.

// The lines are those of `tine show`: "  label: value", and values of their own, indented further.
function inputRows(lines) {
  const rows = [];
  for (const line of lines) {
    const labelled = /^ {2}(\S[^:]*): ?(.*)$/.exec(line);
    if (labelled)
      rows.push({label: labelled[1], values: labelled[2] ? [labelled[2]] : []});
    else
      rows.at(-1).values.push(line.trimStart());
  }
  return rows.map(({label, values}) => [sentence(label), html("pre", values.join("\n"))]);
}

function outcomeOf(test) {
  const finding = run.findings[test.finding - 1];
  if (test.outcome === "exit") return `Exits with status ${test.status}`;
  if (test.outcome === "partial") return "Unknown: the path was not followed to its end";
  if (!finding) return "Reaches a fault that was silenced";
  return html("a", {href: `#findings/${test.finding}`}, `${finding.kind}: ${finding.message}`);
}

function outputRow(label, {lines, bytesLeftOut}) {
  const rest = bytesLeftOut > 0 && html("span.faint", `and ${counted(bytesLeftOut, "more byte")}`);
  return lines.length > 0 && [label, html("pre.output", lines.join("\n")), rest];
}

function testPanel(number, {withOutcome = true} = {}) {
  const test = run.tests[number];
  if (!test) return hint("No test was kept for this.");
  const title = html("h3", `Test ${number}`);
  if (test.problem) return html("div.test", title, hint(sentence(test.problem)));
  const inputs = test.input.length ? inputRows(test.input) : [["Input", "None"]];
  return html(
    "div.test", title,
    facts(
      ...inputs, withOutcome && ["Outcome", outcomeOf(test)],
      test.unpredictable && ["May differ", sentence(test.unpredictable)],
      outputRow("Output", test.output), outputRow("Errors", test.errors),
      test.replay && ["Replay", copyable(test.replay)]));
}
