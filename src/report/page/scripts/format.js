// Numbers as words.

const wholeNumbers = new Intl.NumberFormat("en", {maximumFractionDigits: 0});
const shortNumbers = new Intl.NumberFormat("en", {notation: "compact"});

function formatCount(count) {
  return wholeNumbers.format(count);
}

function formatShortCount(count) {
  return shortNumbers.format(count);
}

function counted(count, noun, plural = `${noun}s`) {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

function formatSeconds(seconds) {
  const units = [[7200, 3600, "h"], [600, 60, "min"], [1, 1, "s"], [1e-3, 1e-3, "ms"]];
  const [, size, unit] = units.find(([least]) => seconds >= least) || [0, 1e-6, "µs"];
  return seconds ? `${Number((seconds / size).toPrecision(3))} ${unit}` : "0 s";
}

function formatNanoseconds(nanoseconds) {
  return formatSeconds(nanoseconds / 1e9);
}

function formatMegabytes(megabytes) {
  return `${formatCount(megabytes)} MB`;
}

// Rounded down, so that 100% means all.
function formatShare(part, whole) {
  if (!whole) return "–";
  return part && 100 * part < whole ? "<1%" : `${Math.floor(100 * part / whole)}%`;
}

function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

function sentence(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}
