// A module of machine code with no source. Its lines are the addresses of its instructions.

function formatAddress(address) {
  return `0x${address.toString(16)}`;
}

// What coverage counts in these files.
function coverageNoun(files) {
  const modules = files.filter(file => file.isModule).length;
  return !modules ? "line" : modules === files.length ? "instruction" : "lines and instruction";
}

// In order of address. The first of each routine has its name.
function instructionsOf(file) {
  const ofRoutine = ({name, instructions}) =>
    instructions.map(([address, text], index) => ({address, text, routine: !index && name}));
  return file.instructions ??=
           (file.routines ?? []).flatMap(ofRoutine).sort((a, b) => a.address - b.address);
}

function instructionCode({text}) {
  const [, mnemonic, operands] = /^(\S*)(.*)$/.exec(text);
  return [html("span.keyword", mnemonic), operands];
}

function instructionExcerpt(file, address, around) {
  const all = instructionsOf(file), index = all.findIndex(each => each.address === address);
  if (index < 0) return null;
  const row = each => html(
    `div.line.${around && each.address === address ? "faulty" : ""}`,
    html("span.number", formatAddress(each.address)), html("code", instructionCode(each)));
  return html(
    "div.code.excerpt", all.slice(Math.max(0, index - around), index + around + 1).map(row));
}
