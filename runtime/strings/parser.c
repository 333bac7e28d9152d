// Parses POSIX's extended regular expressions. What other dialects would read in another way, such
// as "a+?" or "\n", is refused, so that no pattern quietly means something else.
#include "strings/pattern.h"

enum { DEEPEST_GROUP = 100, UNBOUNDED = PATTERN_NODES + 1 };

static const char TOO_LARGE[] = "it is too large once its counts are written out";

struct parser {
  struct pattern *pattern;
  const char *at;
  const char *reason; // why it has failed
  unsigned depth;
  bool ignores_case;
};

static bool refuse(struct parser *parser, const char *reason) {
  parser->reason = reason;
  return false;
}

static bool accept(struct parser *parser, char wanted) {
  bool found = *parser->at == wanted;
  parser->at += found;
  return found;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

static bool is_repetition(char c) { return c == '*' || c == '+' || c == '?' || c == '{'; }

static bool emit(struct parser *parser, enum node_kind kind, size_t detail) {
  struct pattern *pattern = parser->pattern;
  if (pattern->node_count == PATTERN_NODES)
    return refuse(parser, TOO_LARGE);
  pattern->nodes[pattern->node_count++] = (struct node){(uint16_t)kind, (uint16_t)detail};
  return true;
}

// Joins the subtree that ends before node `second` with the one that starts there.
static bool join(struct parser *parser, enum node_kind kind, size_t second) {
  return emit(parser, kind, parser->pattern->node_count - second + 1);
}

static bool start_set(struct parser *parser) {
  struct pattern *pattern = parser->pattern;
  if (pattern->set_count == PATTERN_SETS)
    return refuse(parser, "it has over 1024 characters and sets");
  pattern->set_starts[pattern->set_count + 1] = pattern->set_starts[pattern->set_count];
  return emit(parser, NODE_BYTE, pattern->set_count++);
}

static bool extend_set(struct parser *parser, unsigned first, unsigned last) {
  uint16_t *end = &parser->pattern->set_starts[parser->pattern->set_count];
  if (*end == PATTERN_RANGES)
    return refuse(parser, "its sets have over 4096 ranges");
  parser->pattern->ranges[(*end)++] = (struct byte_range){(uint8_t)first, (uint8_t)last};
  return true;
}

static bool emit_literal(struct parser *parser, char c) {
  unsigned byte = (unsigned char)c, other_case = byte ^ ('a' - 'A');
  return start_set(parser) && extend_set(parser, byte, byte) &&
         (!parser->ignores_case || !is_letter(c) || extend_set(parser, other_case, other_case));
}

static bool emit_class(struct parser *parser, struct byte_class *members, bool negated) {
  for (unsigned upper = 'A', lower = 'a'; parser->ignores_case && upper <= 'Z'; upper++, lower++)
    members->has[upper] = members->has[lower] = members->has[upper] | members->has[lower];
  bool fits = start_set(parser);
  for (unsigned byte = 1; fits && byte <= UINT8_MAX; byte++) {
    unsigned first = byte;
    while (byte <= UINT8_MAX && members->has[byte] != negated)
      byte++;
    fits = byte == first || extend_set(parser, first, byte - 1);
  }
  return fits;
}

static bool parse_bracket(struct parser *parser) {
  struct byte_class members = {{false}};
  bool negated = accept(parser, '^');
  parser->reason = tine_class_add_bracket(&members, &parser->at);
  return !parser->reason && emit_class(parser, &members, negated);
}

static bool emit_shorthand(struct parser *parser, const char name[static 5], bool has_underscore,
                           bool negated) {
  struct byte_class members = {{false}};
  tine_class_add_named(&members, name, 5);
  members.has['_'] = has_underscore;
  return emit_class(parser, &members, negated);
}

static bool parse_escape(struct parser *parser) {
  char c = *parser->at;
  if (!c)
    return refuse(parser, "it ends with a backslash");
  parser->at++;
  switch (c) {
  case 'd':
  case 'D': return emit_shorthand(parser, "digit", false, c == 'D');
  case 's':
  case 'S': return emit_shorthand(parser, "space", false, c == 'S');
  case 'w':
  case 'W': return emit_shorthand(parser, "alnum", true, c == 'W');
  case 'b': return emit(parser, NODE_BOUNDARY, 0);
  case 'B': return emit(parser, NODE_NO_BOUNDARY, 0);
  case '<': return emit(parser, NODE_WORD_START, 0);
  case '>': return emit(parser, NODE_WORD_END, 0);
  default: break;
  }
  if (!is_digit(c) && !is_letter(c))
    return emit_literal(parser, c);
  parser->at--;
  return refuse(parser, is_digit(c) ? "back references are not regular, and are not supported"
                                    : "this letter means nothing after a backslash");
}

static bool parse_choice(struct parser *parser);

static bool parse_group(struct parser *parser) {
  if (*parser->at == '?')
    return refuse(parser, "the only (? is (?i), at the start");
  if (++parser->depth > DEEPEST_GROUP)
    return refuse(parser, "its groups are over 100 deep");
  bool parsed = parse_choice(parser) && (accept(parser, ')') || refuse(parser, "a ( has no )"));
  parser->depth--;
  return parsed;
}

static bool parse_atom(struct parser *parser) {
  char c = *parser->at;
  if (is_repetition(c))
    return refuse(parser, "there is nothing here to repeat");
  parser->at++;
  switch (c) {
  case '(': return parse_group(parser);
  case '[': return parse_bracket(parser);
  case '\\': return parse_escape(parser);
  case '.': return start_set(parser) && extend_set(parser, 1, UINT8_MAX);
  case '^': return emit(parser, NODE_START, 0);
  case '$': return emit(parser, NODE_END, 0);
  default: return emit_literal(parser, c);
  }
}

// A count that no pattern has room for becomes PATTERN_NODES.
static size_t read_count(struct parser *parser, size_t if_missing) {
  if (!is_digit(*parser->at))
    return if_missing;
  size_t count = 0;
  while (is_digit(*parser->at)) {
    count = 10 * count + (size_t)(*parser->at++ - '0');
    count = count < PATTERN_NODES ? count : PATTERN_NODES;
  }
  return count;
}

static bool parse_counts(struct parser *parser, size_t *least, size_t *most) {
  char c = *parser->at++;
  *least = c == '+';
  *most = c == '?' ? 1 : UNBOUNDED;
  if (c != '{')
    return true;
  bool is_empty = *parser->at == '}';
  *least = read_count(parser, 0);
  *most = accept(parser, ',') ? read_count(parser, UNBOUNDED) : *least;
  if (is_empty || !accept(parser, '}'))
    return refuse(parser, "a count is written {n}, {n,}, {,m} or {n,m}");
  return *least <= *most || refuse(parser, "the first count is greater than the second");
}

// Repeats the subtree that starts at node `first`: x{2,4} is x(x(x(x)?)?), and x{2,} is x(x+).
static bool repeat(struct parser *parser, size_t first, size_t least, size_t most) {
  struct pattern *pattern = parser->pattern;
  size_t size = pattern->node_count - first;
  size_t copies = most != UNBOUNDED ? most : least ? least : 1;
  if (!copies) {
    pattern->node_count = first;
    return emit(parser, NODE_EMPTY, 0);
  }
  if (size * copies > PATTERN_NODES - first)
    return refuse(parser, TOO_LARGE);
  for (; pattern->node_count < first + size * copies; pattern->node_count++)
    pattern->nodes[pattern->node_count] = pattern->nodes[pattern->node_count - size];
  bool fits = most != UNBOUNDED || emit(parser, NODE_REPEATED, 0);
  for (size_t copy = copies; fits && copy-- != 0;)
    fits = (copy < least || emit(parser, NODE_OPTIONAL, 0)) &&
           (!copy || join(parser, NODE_SEQUENCE, first + size * copy));
  return fits;
}

static bool parse_piece(struct parser *parser) {
  size_t first = parser->pattern->node_count, least, most;
  bool is_group = *parser->at == '(';
  if (!parse_atom(parser))
    return false;
  bool is_anchor = !is_group && parser->pattern->nodes[first].kind != NODE_BYTE;
  if (is_anchor || !is_repetition(*parser->at))
    return true;
  return parse_counts(parser, &least, &most) && repeat(parser, first, least, most) &&
         (!is_repetition(*parser->at) ||
          refuse(parser, "a repetition must be in a group to be repeated, and none is lazy"));
}

static bool ends_sequence(char c) { return c == '\0' || c == '|' || c == ')'; }

static bool parse_sequence(struct parser *parser) {
  bool parsed = ends_sequence(*parser->at) ? emit(parser, NODE_EMPTY, 0) : parse_piece(parser);
  while (parsed && !ends_sequence(*parser->at)) {
    size_t second = parser->pattern->node_count;
    parsed = parse_piece(parser) && join(parser, NODE_SEQUENCE, second);
  }
  return parsed;
}

static bool parse_choice(struct parser *parser) {
  bool parsed = parse_sequence(parser);
  while (parsed && accept(parser, '|')) {
    size_t second = parser->pattern->node_count;
    parsed = parse_sequence(parser) && join(parser, NODE_CHOICE, second);
  }
  return parsed;
}

bool tine_pattern_parse(struct pattern *pattern, const char *source, struct pattern_error *error) {
  bool ignores_case = source[0] == '(' && source[1] == '?' && source[2] == 'i' && source[3] == ')';
  struct parser parser = {
      .pattern = pattern, .at = source + (ignores_case ? 4 : 0), .ignores_case = ignores_case};
  pattern->node_count = pattern->set_count = pattern->set_starts[0] = 0;
  bool parsed = parse_choice(&parser) && (!*parser.at || refuse(&parser, "this ) has no ("));
  *error = (struct pattern_error){parser.reason, (size_t)(parser.at - source)};
  return parsed;
}
