// Bracket expressions, such as [^a-z[:digit:]].
#include "engine.h"
#include "glibc/regex/parser.h"
#include <string.h>
#include <wctype.h>

enum { NAME_SIZE = 32 };

// A character, or a name between "[:", "[." or "[=" and their mirror images.
struct element {
  char mark; // zero for a character
  int character;
  char name[NAME_SIZE];
};

static bool sees(const struct parser *parser, int ahead, char c) {
  return parser->at + ahead < parser->length && parser->text[parser->at + ahead] == c;
}

static bool read_name(struct parser *parser, struct element *element) {
  element->mark = (char)__tine_split(parser->text[parser->at + 1]);
  parser->at += 2;
  for (int i = 0; i < NAME_SIZE && parser->at + 1 < parser->length; i++) {
    if (sees(parser, 0, element->mark) && sees(parser, 1, ']')) {
      element->name[i] = '\0';
      element->character = (unsigned char)element->name[0];
      if (allows(parser, RE_ICASE))
        element->character = (int)towupper(element->character);
      parser->at += 2;
      return true;
    }
    element->name[i] = parser->text[parser->at++];
  }
  return fail(parser, REG_EBRACK);
}

static bool read_element(struct parser *parser, struct element *element) {
  if (sees(parser, 0, '[') && (sees(parser, 1, '.') || sees(parser, 1, '=') ||
                               (allows(parser, RE_CHAR_CLASSES) && sees(parser, 1, ':'))))
    return read_name(parser, element);
  if (allows(parser, RE_BACKSLASH_ESCAPE_IN_LISTS) && parser->at + 1 < parser->length &&
      sees(parser, 0, '\\'))
    parser->at++;
  element->mark = 0;
  element->character = read_character(parser);
  return true;
}

static bool is_class(const struct element *element) {
  return element->mark == ':' || element->mark == '=';
}

static bool emit_range(struct parser *parser, const struct element *low,
                       const struct element *high) {
  if ((low->mark && strlen(low->name) != 1) || (high->mark && strlen(high->name) != 1))
    return fail(parser, REG_ECOLLATE);
  if (low != high && allows(parser, RE_NO_EMPTY_RANGES) && low->character > high->character)
    return fail(parser, REG_ERANGE);
  return emit(parser, ITEM_RANGE, low->character, high->character);
}

static bool emit_class(struct parser *parser, const char *name) {
  bool is_case = allows(parser, RE_ICASE) && (!strcmp(name, "upper") || !strcmp(name, "lower"));
  int class = (int)wctype(is_case ? "alpha" : name);
  return class ? emit(parser, ITEM_CLASS, class, 0) : fail(parser, REG_ECTYPE);
}

static bool read_item(struct parser *parser, bool is_first) {
  struct element low, high;
  if (!is_first && sees(parser, 0, '-') && !sees(parser, 1, ']'))
    return fail(parser, REG_ERANGE);
  if (!read_element(parser, &low))
    return false;
  if (low.mark == ':')
    return emit_class(parser, low.name);
  if (!is_class(&low) && at_end(parser))
    return fail(parser, REG_EBRACK);
  if (is_class(&low) || !sees(parser, 0, '-') || sees(parser, 1, ']'))
    return emit_range(parser, &low, &low);
  parser->at++;
  if (at_end(parser))
    return fail(parser, REG_EBRACK);
  if (!read_element(parser, &high))
    return false;
  return is_class(&high) ? fail(parser, REG_ERANGE) : emit_range(parser, &low, &high);
}

bool __regex_bracket(struct parser *parser) {
  int start = parser->count;
  bool negated = __tine_split(sees(parser, 0, '^'));
  parser->at += negated;
  if (at_end(parser))
    return fail(parser, REG_BADPAT);
  if (negated && allows(parser, RE_HAT_LISTS_NOT_NEWLINE) && !emit(parser, ITEM_RANGE, '\n', '\n'))
    return false;
  for (bool is_first = true; is_first || !sees(parser, 0, ']'); is_first = false) {
    if (!read_item(parser, is_first))
      return false;
    if (at_end(parser))
      return fail(parser, REG_EBRACK);
  }
  parser->at++;
  return __regex_insert(parser, start,
                        (struct regex_step){STEP_SET, parser->count - start, negated});
}
