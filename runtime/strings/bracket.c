// Bracket expressions and named classes, as in the C locale.
#include "strings/pattern.h"

static const struct {
  const char *name;
  const char *ranges; // pairs of a first and a last byte
} classes[] = {
    {"alnum", "09AZaz"},   {"alpha", "AZaz"},   {"blank", "\t\t  "}, {"cntrl", "\1\37\177\177"},
    {"digit", "09"},       {"graph", "!~"},     {"lower", "az"},     {"print", " ~"},
    {"punct", "!/:@[`{~"}, {"space", "\t\r  "}, {"upper", "AZ"},     {"xdigit", "09AFaf"},
};

static void add_range(struct byte_class *members, unsigned char first, unsigned char last) {
  for (unsigned byte = first; byte <= last; byte++)
    members->has[byte] = true;
}

bool tine_class_add_named(struct byte_class *members, const char *name, size_t length) {
  for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
    size_t same = 0;
    while (same < length && classes[i].name[same] == name[same])
      same++;
    if (same < length || classes[i].name[same])
      continue;
    for (const char *pair = classes[i].ranges; *pair; pair += 2)
      add_range(members, (unsigned char)pair[0], (unsigned char)pair[1]);
    return true;
  }
  return false;
}

static bool opens(const char *at, char mark) { return at[0] == '[' && at[1] == mark; }

static bool is_range_dash(const char *at) { return at[0] == '-' && at[1] != ']' && at[1]; }

static const char *add_class(struct byte_class *members, const char **at) {
  const char *name = *at + 2, *end = name;
  while (*end && !(end[0] == ':' && end[1] == ']'))
    end++;
  if (!*end)
    return "this [: has no :]";
  if (!tine_class_add_named(members, name, (size_t)(end - name)))
    return "there is no class of this name";
  *at = end + 2;
  return NULL;
}

// A byte as it is, or as [.c.] or [=c=].
static const char *read_byte(const char **at, unsigned char *byte) {
  const char *start = *at;
  bool is_wrapped = opens(start, '.') || opens(start, '=');
  if (is_wrapped && !(start[2] && start[3] == start[1] && start[4] == ']'))
    return "[. .] and [= =] must hold one character";
  *byte = (unsigned char)start[is_wrapped ? 2 : 0];
  *at += is_wrapped ? 5 : 1;
  return NULL;
}

static const char *add_item(struct byte_class *members, const char **at) {
  if (opens(*at, ':'))
    return add_class(members, at);
  unsigned char first, last;
  const char *reason = read_byte(at, &first);
  if (reason)
    return reason;
  last = first;
  if (is_range_dash(*at)) {
    ++*at;
    reason = opens(*at, ':') ? "a range cannot end at a class" : read_byte(at, &last);
  }
  if (!reason && last < first)
    return "this range runs backwards";
  add_range(members, first, last);
  return reason;
}

const char *tine_class_add_bracket(struct byte_class *members, const char **at) {
  do {
    const char *reason = **at ? add_item(members, at) : "a [ has no ]";
    if (reason)
      return reason;
    if (is_range_dash(*at))
      return "a range cannot start at a class or at another range";
  } while (**at != ']');
  ++*at;
  return NULL;
}
