// Compiles a pattern in any of the dialects that GNU's syntax bits describe.
#include "glibc/regex/parser.h"
#include "engine.h"
#include "libc/characters.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

enum { MAX_REPEATS = 0x7fff, MAX_STEPS = 1 << 22, UNBOUNDED = -1, MALFORMED = -2 };

// An operator's token is the character that spells it, with or without a backslash.
enum { END = -1, LITERAL = -2, REFERENCE = -3, TRAILING_BACKSLASH = -4 };

struct token {
  int kind, character;
  int end; // in the text
};

bool __regex_insert(struct parser *parser, int index, struct regex_step step) {
  regex_t *pattern = parser->pattern;
  if (parser->count == MAX_STEPS)
    return fail(parser, REG_ESIZE);
  if ((parser->count + 1) * sizeof step > pattern->allocated) {
    size_t size = (2 * parser->count + 16) * sizeof step;
    struct regex_step *steps = realloc(pattern->buffer, size);
    if (!steps)
      return fail(parser, REG_ESPACE);
    pattern->buffer = steps;
    pattern->allocated = size;
  }
  struct regex_step *place = pattern->buffer + index;
  memmove(place + 1, place, (parser->count++ - index) * sizeof step);
  *place = step;
  return true;
}

static bool insert_choice(struct parser *parser, int index, int skipped) {
  return __regex_insert(parser, index, (struct regex_step){STEP_CHOICE, 1, 1 + skipped});
}

// Tokens

static bool is_operator(const struct parser *parser, char c, bool escaped) {
  bool limited = allows(parser, RE_LIMITED_OPS);
  return (((c == '(') | (c == ')')) & (escaped != allows(parser, RE_NO_BK_PARENS))) |
         (((c == '{') | (c == '}')) & allows(parser, RE_INTERVALS) &
          (escaped != allows(parser, RE_NO_BK_BRACES))) |
         (((c == '+') | (c == '?')) & !limited & (escaped == allows(parser, RE_BK_PLUS_QM))) |
         ((c == '|') & !limited & (escaped != allows(parser, RE_NO_BK_VBAR))) |
         (escaped ? !allows(parser, RE_NO_GNU_OPS) && strchr("<>bBwWsS`'", c) && c
                  : (c == '*') | (c == '[') | (c == '.') | (c == '^') | (c == '$'));
}

static struct token token_at(const struct parser *parser, int at) {
  if (at == parser->length)
    return (struct token){END, 0, at};
  bool escaped = __tine_split(parser->text[at] == '\\');
  at += escaped;
  if (at == parser->length)
    return (struct token){TRAILING_BACKSLASH, 0, at};
  char c = parser->text[at];
  struct token token = {.kind = LITERAL, .end = at};
  token.character = __regex_character(parser->pattern, parser->text, parser->length, &token.end);
  if (__tine_split(is_operator(parser, c, escaped)))
    token.kind = (int)__tine_split(c);
  else if (__tine_split(escaped && !allows(parser, RE_NO_BK_REFS) && in_range(c, '1', '9')))
    token.kind = REFERENCE;
  else if (__tine_split(!escaped && allows(parser, RE_NEWLINE_ALT) && c == '\n'))
    token.kind = '|';
  return token;
}

static struct token peek(const struct parser *parser) { return token_at(parser, parser->at); }

static struct token take(struct parser *parser) {
  struct token token = peek(parser);
  parser->at = token.end;
  return token;
}

static bool is_repetition(int kind) {
  return kind == '*' || kind == '+' || kind == '?' || kind == '{';
}

// Repetition

// Reads up to and including the ',' or '}' that ends a bound.
static int read_bound(struct parser *parser, struct token *last) {
  int number = UNBOUNDED;
  while ((*last = take(parser)).kind != END) {
    if (last->kind == '}' || last->character == ',')
      return number;
    if (number == MALFORMED || last->kind != LITERAL || !is_digit(last->character)) {
      number = MALFORMED;
      continue;
    }
    number = (number < 0 ? 0 : number * 10) + (int)__tine_split(last->character) - '0';
    number = number > MAX_REPEATS ? MAX_REPEATS + 1 : number;
  }
  return MALFORMED;
}

// False with no error if the brace is to be taken literally.
static bool read_interval(struct parser *parser, int *least, int *most) {
  struct token last;
  *most = *least = read_bound(parser, &last);
  if (*least == UNBOUNDED && last.kind == '}')
    return fail(parser, REG_BADBR);
  if (*least == UNBOUNDED)
    *least = 0;
  if (*least != MALFORMED && last.kind != '}')
    *most = read_bound(parser, &last);
  if (*most == MALFORMED)
    return !allows(parser, RE_INVALID_INTERVAL_ORD) &&
           fail(parser, last.kind == END ? REG_EBRACE : REG_BADBR);
  if (last.kind != '}' || (*most != UNBOUNDED && *least > *most))
    return fail(parser, REG_BADBR);
  return (*least <= MAX_REPEATS && *most <= MAX_REPEATS) || fail(parser, REG_ESIZE);
}

// Repeats the steps from `start` on. A loop tests at its end, so that an operand which matches
// nothing is still entered once.
static bool repeat(struct parser *parser, int start, int least, int most) {
  int size = parser->count - start;
  int copies = most != UNBOUNDED ? most : least ? least : 1;
  if (copies == 0 || size == 0) {
    parser->count = start;
    return true;
  }
  if (copies > MAX_STEPS / size)
    return fail(parser, REG_ESIZE);
  for (int copy = 1; copy < copies; copy++) {
    if (copy >= least && !emit(parser, STEP_CHOICE, 1, (copies - copy) * (size + 1)))
      return false;
    for (int i = 0; i < size; i++)
      if (!__regex_insert(parser, parser->count, parser->pattern->buffer[start + i]))
        return false;
  }
  if (most == UNBOUNDED && !emit(parser, STEP_CHOICE, -size, 1))
    return false;
  return least > 0 || insert_choice(parser, start, parser->count - start);
}

static bool parse_repetitions(struct parser *parser, int start) {
  for (struct token token = peek(parser); is_repetition(token.kind);) {
    int least = token.kind == '+', most = token.kind == '?' ? 1 : UNBOUNDED;
    parser->at = token.end;
    if (token.kind == '{' && !read_interval(parser, &least, &most)) {
      parser->at = token.end;
      start = parser->count;
      if (parser->error || !emit(parser, STEP_CHARACTER, '{', 0))
        return false;
    } else if (!repeat(parser, start, least, most)) {
      return false;
    }
    token = peek(parser);
    if (allows(parser, RE_CONTEXT_INVALID_DUP) && (token.kind == '*' || token.kind == '{'))
      return fail(parser, REG_BADRPT);
  }
  return true;
}

// Operands

static bool parse_alternatives(struct parser *parser, bool in_group);

static bool parse_group(struct parser *parser) {
  int number = (int)++parser->pattern->re_nsub;
  if (!emit(parser, STEP_SAVE, 2 * number, 0) || !parse_alternatives(parser, true))
    return false;
  if (take(parser).kind != ')')
    return fail(parser, REG_EPAREN);
  parser->ended_groups |= number <= 9 ? 1U << number : 0;
  return emit(parser, STEP_SAVE, 2 * number + 1, 0);
}

static bool emit_any(struct parser *parser) {
  bool no_newline = !allows(parser, RE_DOT_NEWLINE), no_null = allows(parser, RE_DOT_NOT_NULL);
  return emit(parser, STEP_SET, no_newline + no_null, true) &&
         (!no_newline || emit(parser, ITEM_RANGE, '\n', '\n')) &&
         (!no_null || emit(parser, ITEM_RANGE, 0, 0));
}

static bool emit_operand(struct parser *parser, struct token token) {
  switch (token.kind) {
  case TRAILING_BACKSLASH: return fail(parser, REG_EESCAPE);
  case '(': return parse_group(parser);
  case '[': return __regex_bracket(parser);
  case '.': return emit_any(parser);
  case 'w':
  case 'W':
    return emit(parser, STEP_SET, 2, token.kind == 'W') &&
           emit(parser, ITEM_CLASS, (int)wctype("alnum"), 0) && emit(parser, ITEM_RANGE, '_', '_');
  case 's':
  case 'S':
    return emit(parser, STEP_SET, 1, token.kind == 'S') &&
           emit(parser, ITEM_CLASS, (int)wctype("space"), 0);
  case REFERENCE:
    if (!(parser->ended_groups >> (token.character - '0') & 1))
      return fail(parser, REG_ESUBREG);
    return emit(parser, STEP_REFERENCE, (int)__tine_split(token.character) - '0', 0);
  case ')':
    if (!allows(parser, RE_UNMATCHED_RIGHT_PAREN_ORD))
      return fail(parser, REG_ERPAREN);
    break;
  default: break;
  }
  return emit(parser, STEP_CHARACTER, token.character, 0);
}

static bool is_anchor(const struct parser *parser, int kind, bool starts_branch) {
  if (kind == '^')
    return starts_branch || allows(parser, RE_CONTEXT_INDEP_ANCHORS | RE_CARET_ANCHORS_HERE);
  if (kind != '$')
    return kind > 0 && strchr("<>bB`'", kind);
  int next = peek(parser).kind;
  return allows(parser, RE_CONTEXT_INDEP_ANCHORS) || next == END || next == '|' || next == ')';
}

// An anchor, or an operand with its repetitions.
static bool parse_piece(struct parser *parser, bool starts_branch) {
  struct token token = take(parser);
  while (is_repetition(token.kind)) {
    if (allows(parser, RE_CONTEXT_INVALID_OPS) ||
        (token.kind == '{' && allows(parser, RE_CONTEXT_INVALID_DUP)))
      return fail(parser, REG_BADRPT);
    if (!allows(parser, RE_CONTEXT_INDEP_OPS))
      break;
    token = peek(parser);
    if (token.kind == END || token.kind == '|')
      return true;
    parser->at = token.end;
  }
  if (is_anchor(parser, token.kind, starts_branch))
    return emit(parser, STEP_ANCHOR, token.kind, 0);
  int start = parser->count;
  return emit_operand(parser, token) && parse_repetitions(parser, start);
}

static bool parse_branch(struct parser *parser, bool in_group) {
  for (bool is_first = true;; is_first = false) {
    int next = peek(parser).kind;
    if (next == END || next == '|' || (in_group && next == ')'))
      return true;
    if (!parse_piece(parser, is_first))
      return false;
  }
}

// A branch may not refer to the groups of its rivals.
static bool parse_alternatives(struct parser *parser, bool in_group) {
  int start = parser->count;
  unsigned ended_before = parser->ended_groups;
  if (!parse_branch(parser, in_group))
    return false;
  while (peek(parser).kind == '|') {
    take(parser);
    unsigned ended = parser->ended_groups;
    parser->ended_groups = ended_before;
    bool was_empty = parser->count == start;
    if (!emit(parser, STEP_JUMP, 0, 0) || !insert_choice(parser, start, parser->count - start))
      return false;
    int jump = parser->count - 1;
    if (!parse_branch(parser, in_group))
      return false;
    struct regex_step *steps = parser->pattern->buffer;
    steps[jump].a = parser->count - jump;
    // glibc tries an empty branch last.
    if (was_empty)
      steps[start] = (struct regex_step){STEP_CHOICE, steps[start].b, steps[start].a};
    parser->ended_groups |= ended;
  }
  return true;
}

enum regex_error __regex_compile(regex_t *pattern, const char *text, size_t length) {
  struct parser parser = {.pattern = pattern, .text = text, .length = (int)__tine_split(length)};
  pattern->re_nsub = 0;
  pattern->can_be_null = pattern->fastmap_accurate = pattern->not_bol = pattern->not_eol = false;
  pattern->regs_allocated = REGS_UNALLOCATED;
  if (!pattern->buffer)
    pattern->allocated = 0;
  if (length > INT_MAX)
    parser.error = REG_ESIZE;
  else if (parse_alternatives(&parser, false))
    emit(&parser, STEP_MATCH, 0, 0);
  if (parser.error) {
    free(pattern->buffer);
    pattern->buffer = NULL;
    pattern->allocated = parser.count = 0;
  }
  pattern->used = parser.count * sizeof *pattern->buffer;
  return parser.error;
}
