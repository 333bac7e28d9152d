// Reads an input's variables from its bytes.
#include "base/text.h"
#include "frontends/lc3/issues.h"

enum { MOST_DECIMAL = 4095 }; // a larger number is more likely an address or a mask

size_t lc3_input_offset(const struct lc3_task *task, const struct lc3_variable *variable) {
  size_t offset = 0;
  for (const struct lc3_variable *other = task->variables.at; other < variable; other++)
    offset += (size_t)other->count * lc3_variable_grain(other);
  return offset;
}

uint16_t lc3_input_word(const struct lc3_task *task, const uint8_t *input,
                        const struct lc3_variable *variable, uint32_t index) {
  unsigned grain = lc3_variable_grain(variable);
  const uint8_t *at = input + lc3_input_offset(task, variable) + (size_t)index * grain;
  return (uint16_t)(grain == 2 ? at[0] | at[1] << 8 : at[0]);
}

static void append_numbers(byte_vector *text, const struct lc3_task *task, const uint8_t *input,
                           const struct lc3_variable *variable) {
  text_append_format(text, "%s", variable->is_array ? "[" : "");
  for (uint32_t i = 0; i < variable->count; i++) {
    uint16_t word = lc3_input_word(task, input, variable, i);
    text_append_format(text, "%s", i ? ", " : "");
    if (abs((int16_t)word) <= MOST_DECIMAL)
      text_append_format(text, "#%d", (int16_t)word);
    else
      text_append_format(text, "x%04X", word);
  }
  text_append_format(text, "%s", variable->is_array ? "]" : "");
}

static void append_string(byte_vector *text, const uint8_t *characters, uint32_t most) {
  text_append_format(text, "\"");
  while (most && !characters[most - 1]) // what follows the first zero may be what shows the issue
    most--;
  for (uint32_t i = 0; i < most; i++)
    if (characters[i] == '\n' || !characters[i])
      text_append_format(text, "\\%c", characters[i] ? 'n' : '0');
    else
      text_append_format(text, "%s%c", characters[i] == '"' || characters[i] == '\\' ? "\\" : "",
                         characters[i]);
  text_append_format(text, "\"");
}

char *lc3_describe_input(const struct lc3_task *task, const uint8_t *input, uint32_t keys_read) {
  byte_vector text = {0};
  text_append(&text, "", 0);
  VECTOR_EACH (variable, task->variables) {
    if (variable->shape == SHAPE_KEYS && !keys_read)
      continue;
    text_append_format(&text, "%s%s = ", text.count ? ", " : "", variable->name);
    if (variable->shape == SHAPE_WORDS)
      append_numbers(&text, task, input, variable);
    else
      append_string(&text, input + lc3_input_offset(task, variable),
                    variable->shape == SHAPE_KEYS ? keys_read : variable->count);
  }
  return text_take(&text);
}
