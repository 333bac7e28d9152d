// The small parts that several views use.

function card(title, ...parts) {
  return html("section.card", html("h2", title), parts);
}

function hint(...parts) {
  return html("p.hint", parts);
}

function emptyView(title, ...why) {
  return html("section.card.empty", html("h2", title), html("p", why));
}

function unfinishedView(title) {
  return emptyView(
    title, "It is saved when a run ends, and this one is still going or was killed.");
}

function button(label, onclick) {
  return html("button", {type: "button", onclick}, label);
}

function checkbox(label, onChange) {
  const onchange = event => onChange(event.target.checked);
  return html("label", html("input", {type: "checkbox", onchange}), label);
}

// The key / leads to it.
function searchBox(label, onChange) {
  const oninput = event => onChange(event.target.value.trim().toLowerCase());
  return html("input", {type: "search", placeholder: label, "aria-label": label, oninput});
}

function meter(part, whole, tone = "") {
  const width = `${whole ? 100 * Math.min(part / whole, 1) : 0}%`;
  return html(`span.meter.${tone}`, {"aria-hidden": "true"}, html("span", {style: {width}}));
}

function tile(label, value, ...more) {
  return html("div.tile", html("span.label", label), html("strong", value), more);
}

// Each row is a term and what it stands for, or false.
function facts(...rows) {
  const pairs =
    rows.filter(Boolean).map(([term, ...value]) => [html("dt", term), html("dd", value)]);
  return html("dl.facts", pairs);
}

// A column has a `title` and a `cell` function, and may have a `meaning` and be `numeric`.
function table(columns, rows) {
  const style = column => column.numeric ? "number" : "";
  const heading = column =>
    html(`th.${style(column)}`, {scope: "col", title: column.meaning}, column.title);
  const line = row =>
    html("tr", columns.map(column => html(`td.${style(column)}`, column.cell(row))));
  const head = html("thead", html("tr", columns.map(heading)));
  return html("div.scrolls", html("table", head, html("tbody", rows.map(line))));
}

// Each entry is a class and what that colour means.
function legend(...entries) {
  const item = ([tone, label]) => html("span", html(`i.swatch.${tone}`), label);
  return html("div.legend", entries.map(item));
}

// Each entry is some keys and what they do.
function keyHelp(...entries) {
  const item = ([keys, action]) =>
    html("span", keys.split(" ").map(key => html("kbd", key)), action);
  return html("div.keys", entries.map(item));
}

function copyable(text) {
  const code = html("code", text);
  const copy = button("Copy", async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Press Ctrl-C";  // the browser has kept the clipboard from this page
    }
  });
  return html("div.copyable", code, copy);
}

function placeFile(place) {
  return place.source ? run.files[place.source - 1].name : place.file;
}

function placeText(place) {
  const file = placeFile(place);
  if (file && place.isAddress) return `${baseName(file)}+${formatAddress(place.line)}`;
  return file ? baseName(file) + (place.line ? `:${place.line}` : "") : "";
}

// A link to the source where there is one; otherwise as much as is known.
function placeLink(place) {
  const title = placeFile(place);
  if (place.source)
    return html(
      "a.place", {href: `#source/${place.source}/${place.line}`, title}, placeText(place));
  return html("span.place.faint", {title}, place.library ? "library" : placeText(place));
}

function functionAt(place) {
  return [html("code", place.function), " ", placeLink(place)];
}
