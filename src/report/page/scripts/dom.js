// Builds elements. A string is only ever added as text, so nothing in a run can become markup.

// `name` is a tag and its classes, as in "a.place". A plain object among the parts gives
// attributes and on... handlers. Null, undefined and false stand for nothing, there and here.
function html(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  return extend(document.createElement(tag), {class: classes.join(" ") || null}, parts);
}

function svg(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return extend(element, {class: classes.join(" ") || null}, parts);
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}

function extend(element, ...parts) {
  for (const part of parts.flat(Infinity).filter(isPresent)) {
    if (part.constructor === Object)
      Object.entries(part).forEach(([key, value]) => setAttribute(element, key, value));
    else
      element.append(part);
  }
  return element;
}

// The page's policy forbids style attributes, but not styles set one by one.
function setAttribute(element, key, value) {
  if (key === "style")
    Object.assign(element.style, value);
  else if (key.startsWith("on"))
    element.addEventListener(key.slice(2), value);
  else if (isPresent(value))
    element.setAttribute(key, value);
}

function fill(element, ...parts) {
  element.replaceChildren();
  return extend(element, parts);
}

// `actions` has a function for each key that it takes.
function onKeys(actions) {
  return event => {
    if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key](event);
  };
}
