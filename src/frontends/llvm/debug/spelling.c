#include "frontends/llvm/debug/spelling.h"

#include "base/system/file.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_OPERAND = 200 };

// The source from the current instruction's place on; NULL if there is none.
static const char *text_at_place(struct builder *builder) {
  struct source_text *source = &builder->unit->source;
  uint32_t index = debug_instruction_location(builder->unit, builder->current);
  const struct location *place = &builder->program->locations.at[index];
  if (!index || !place->column)
    return NULL;
  if (source->file != place->file || source->directory != place->directory) {
    char *path = file_join(place->directory, place->file);
    source->file = place->file;
    source->directory = place->directory;
    source->lines.count = 0;
    if (file_is_regular(path) && file_read(path, &source->bytes, &(struct error){""}))
      for (size_t i = 0; i < source->bytes.count; i++)
        if (!i || source->bytes.at[i - 1] == '\n')
          VECTOR_PUSH(source->lines, (uint32_t)i);
    free(path);
  }
  if (place->line > source->lines.count)
    return NULL;
  const char *line = (const char *)source->bytes.at + source->lines.at[place->line - 1];
  return place->column <= strcspn(line, "\n") ? line + place->column - 1 : NULL;
}

// Copies an expression without its spaces, up to a comma, a semicolon or a closing bracket that is
// not its own. Returns that end; NULL if it is too long.
static const char *read_expression(const char *text, char *expression) {
  size_t length = 0, depth = 0;
  char quote = 0;
  for (; *text && length + 2 < LONGEST_OPERAND; text++) {
    if (!quote && !depth && strchr(",;)]}", *text)) {
      expression[length] = 0;
      return text;
    }
    if (quote && *text == '\\' && text[1])
      text++;
    else if (quote)
      quote = *text == quote ? 0 : quote;
    else if (*text == '"' || *text == '\'')
      quote = *text;
    else
      depth += (size_t)(!!strchr("([{", *text) - !!strchr(")]}", *text));
    if (!isspace((unsigned char)*text))
      expression[length++] = *text;
  }
  return NULL;
}

static const char *skip_name(const char *text) {
  return text + strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

// A macro's name stands at the place of all that it expands to, so the name must be the callee's.
static bool read_argument(struct builder *builder, LLVMValueRef constant, const char *text,
                          char *expression) {
  LLVMValueRef call = builder->current;
  unsigned position = 0, uses = 0;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    uses += LLVMGetOperand(call, i) == constant;
    position = LLVMGetOperand(call, i) == constant ? i : position;
    if (i && attribute_of(call, 0, "sret"))
      return false;
  }
  char *name = xformat("%.*s", (int)(skip_name(text) - text), text);
  bool is_callee = *name && calls_named(call, name);
  free(name);
  text = skip_name(text);
  text += strspn(text, " \t");
  if (!is_callee || uses != 1 || *text != '(' || attribute_of(call, position, "byval"))
    return false;
  for (unsigned i = 0; text && i <= position; i++)
    text = i && *text != ',' ? NULL : read_expression(text + 1, expression);
  return text;
}

// The place of a store is its `=`, or the name that is being declared.
static bool read_stored(const char *text, char *expression) {
  text = skip_name(text);
  text += strspn(text, " \t");
  return *text == '=' && read_expression(text + 1, expression);
}

// The place of a sum is its `+` or, in `*(a + i)`, the star.
static bool read_summand(struct builder *builder, const char *text, char *expression) {
  if (text_starts_with(text, "*("))
    text += 2 + strcspn(text + 2, "+()\n");
  const char *first = (const char *)builder->unit->source.bytes.at, *end = text;
  while (end > first && isspace((unsigned char)end[-1]))
    end--;
  const char *start = end;
  while (start > first && (isalnum((unsigned char)start[-1]) || strchr("_.[]&", start[-1])))
    start--;
  return *text == '+' &&
         snprintf(expression, LONGEST_OPERAND, "%.*s", (int)(end - start), start) < LONGEST_OPERAND;
}

// How many members and subscripts make up all of the text; 0 if it is anything else.
static int count_steps(const char *text) {
  int steps = 0;
  for (; *text == '.' || *text == '['; steps++) {
    if (*text == '.') {
      text = skip_name(text + 1);
      continue;
    }
    char subscript[LONGEST_OPERAND];
    text = read_expression(text + 1, subscript);
    if (!text || *text != ']')
      return 0;
    text++;
  }
  return *text ? 0 : steps;
}

int spelling_steps(struct builder *builder, LLVMValueRef constant, LLVMValueRef variable) {
  LLVMValueRef user = builder->current;
  const char *text = text_at_place(builder);
  char expression[LONGEST_OPERAND] = "";
  if (!text || !(LLVMIsACallInst(user)    ? read_argument(builder, constant, text, expression)
                 : LLVMIsAStoreInst(user) ? read_stored(text, expression)
                                          : read_summand(builder, text, expression)))
    return SPELLING_UNKNOWN;
  const char *start = *expression == '(' ? strchr(expression, ')') : NULL; // after a cast
  start = start ? start + 1 : expression;
  const char *rest = skip_name(start), *name = debug_global_site(builder->unit, variable).name;
  if (strlen(name) == (size_t)(rest - start) && text_starts_with(start, name))
    return count_steps(rest);
  return rest != start && !*rest ? SPELLING_UNKNOWN : 0;
}
