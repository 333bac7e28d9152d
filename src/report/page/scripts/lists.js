// Sums and groups. Lists here can be too long to spread into a call of Math.max.

function sum(items, valueOf) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

function largest(items, valueOf) {
  return items.reduce((most, item) => Math.max(most, valueOf(item)), 0);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
