// Colours C, roughly: comments, literals, directives and keywords.

const C_KEYWORDS = `auto bool break case char const continue default do double else enum extern
  false float for goto if inline int long register restrict return short signed sizeof static struct
  switch true typedef union unsigned void volatile while _Bool _Noreturn NULL`.split(/\s+/);

const C_TOKENS = new RegExp(
  [
    String.raw`(?<comment>/\*[^]*?(?:\*/|$(?![^]))|//.*)`,
    String.raw`(?<literal>"(?:\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|\b\d[\w.]*)`,
    String.raw`(?<keyword>^[ \t]*#[ \t]*\w+|\b(?:${C_KEYWORDS.join("|")})\b)`,
  ].join("|"),
  "gm");

// For each line, its pieces as [text, class].
function tokenise(lines) {
  const text = lines.join("\n");
  const pieces = [[]];
  const add = (span, style) => span.split("\n").forEach((part, index) => {
    if (index) pieces.push([]);
    if (part) pieces.at(-1).push([part, style]);
  });
  let done = 0;
  for (const match of text.matchAll(C_TOKENS)) {
    add(text.slice(done, match.index), "");
    add(match[0], Object.keys(match.groups).find(style => match.groups[style]));
    done = match.index + match[0].length;
  }
  add(text.slice(done), "");
  return pieces;
}

// The file's lines from `first` to `last`, or to its end, each as a list of parts.
function highlighted(file, first, last) {
  file.pieces ??= tokenise(file.text);
  const part = ([text, style]) => style ? html(`span.${style}`, text) : text;
  return file.pieces.slice(first - 1, last).map(pieces => pieces.map(part));
}
