// Formats inputs. Programs are little-endian.
#include "report/values.h"

#include "base/text.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef unsigned __int128 uint128;

enum { LEAST_REPEATS = 8, X87_BYTES = 10, LARGEST_PLAIN_NUMBER = 0xFFFF };

struct field {
  const char *path;
  int path_length;
  uint64_t offset, size, count;
  char kind;
  bool is_array;
};

static uint128 load(const uint8_t *bytes, size_t size) {
  uint128 value = 0;
  while (size--)
    value = value << 8 | bytes[size];
  return value;
}

static void append_decimal(byte_vector *text, uint128 value) {
  char digits[40], *first = digits + sizeof digits;
  do
    *--first = (char)('0' + (int)(value % 10));
  while (value /= 10);
  text_append(text, first, (size_t)(digits + sizeof digits - first));
}

static void append_integer(byte_vector *text, const uint8_t *bytes, size_t size, bool is_signed) {
  uint128 value = load(bytes, size);
  if (is_signed && bytes[size - 1] >= 0x80) {
    text_append(text, "-", 1);
    value = (size < sizeof value ? (uint128)1 << 8 * size : 0) - value;
  }
  append_decimal(text, value);
}

// The fewest digits that read back as the same number.
static void append_real(byte_vector *text, const uint8_t *bytes, size_t size) {
  union {
    float single;
    double twice;
    long double extended;
  } as = {.extended = 0};
  memcpy(&as, bytes, min_u64(size, X87_BYTES));
  long double value = size == 4 ? as.single : size == 8 ? as.twice : as.extended;
  char digits[48];
  for (int precision = FLT_DIG; precision <= LDBL_DECIMAL_DIG; precision++) {
    snprintf(digits, sizeof digits, "%.*Lg", precision, value);
    if (value == (size == 4   ? strtof(digits, NULL)
                  : size == 8 ? strtod(digits, NULL)
                              : strtold(digits, NULL)))
      break;
  }
  text_append(text, digits, strlen(digits));
}

static bool is_printable(uint8_t byte) { return byte >= ' ' && byte <= '~'; }

// Octal where a hexadecimal escape would swallow the character after it.
static void append_character(byte_vector *text, uint8_t byte, char quote, uint8_t next) {
  static const char special[] = "\n\t\r\\", letters[] = "ntr\\";
  const char *found = byte ? strchr(special, byte) : NULL;
  if (found || byte == (uint8_t)quote)
    text_append_format(text, "\\%c", found ? letters[found - special] : quote);
  else if (is_printable(byte))
    text_append(text, &byte, 1);
  else if (!byte && !isdigit(next))
    text_append(text, "\\0", 2);
  else
    text_append_format(text, isxdigit(next) ? "\\%03o" : "\\x%02x", byte);
}

static void append_string(byte_vector *text, struct bytes bytes, size_t max_items) {
  size_t used = bytes.count;
  while (used && !bytes.at[used - 1])
    used--;
  if (bytes.count - used < LEAST_REPEATS)
    used = bytes.count;
  size_t shown = min_u64(used, max_items);
  text_append(text, "\"", 1);
  for (size_t i = 0; i < shown; i++)
    append_character(text, bytes.at[i], '"', i + 1 < shown ? bytes.at[i + 1] : 0);
  text_append(text, "\"", 1);
  if (shown < used)
    text_append_format(text, "... (%zu bytes in all)", bytes.count);
  else if (used < bytes.count)
    text_append_format(text, " and %zu zero bytes", bytes.count - used);
}

static void append_scalar(byte_vector *text, const struct field *field, const uint8_t *bytes) {
  if (field->kind == 'f')
    append_real(text, bytes, field->size);
  else if (field->kind == 'p')
    text_append_format(text, "0x%" PRIx64, (uint64_t)load(bytes, field->size));
  else
    append_integer(text, bytes, field->size, field->kind != 'u');
}

// A second reading of a lone integer, where one helps.
static void append_gloss(byte_vector *text, const struct field *field, const uint8_t *bytes) {
  uint64_t value = (uint64_t)load(bytes, field->size);
  if (field->kind == 'c' && field->size == 1 && is_printable(*bytes)) {
    text_append(text, " '", 2);
    append_character(text, *bytes, '\'', 0);
    text_append(text, "'", 1);
  } else if (field->kind == 'u' && field->size <= sizeof value && value > LARGEST_PLAIN_NUMBER) {
    text_append_format(text, " (0x%" PRIx64 ")", value);
  }
}

static void append_array(byte_vector *text, const struct field *field, const uint8_t *bytes,
                         size_t max_items) {
  text_append(text, "{", 1);
  size_t i = 0;
  for (size_t shown = 0; i < field->count && shown < max_items; shown++) {
    const uint8_t *item = bytes + i * field->size;
    size_t run = 1;
    while (i + run < field->count && memcmp(item, item + run * field->size, field->size) == 0)
      run++;
    text_append(text, ", ", i ? 2 : 0);
    append_scalar(text, field, item);
    if (run >= LEAST_REPEATS)
      text_append_format(text, " (%zu times)", run);
    i += run >= LEAST_REPEATS ? run : 1;
  }
  if (i < field->count)
    text_append_format(text, ", ... (%" PRIu64 " in all)", field->count);
  text_append(text, "}", 1);
}

static void append_field(byte_vector *text, const struct field *field, struct bytes bytes,
                         size_t max_items) {
  const uint8_t *at = bytes.at + field->offset;
  if (!field->is_array) {
    append_scalar(text, field, at);
    append_gloss(text, field, at);
  } else if (field->kind == 'c' && field->size == 1) {
    append_string(text, (struct bytes){at, field->count}, max_items);
  } else {
    append_array(text, field, at, max_items);
  }
}

// Reads one field of a layout. False unless it is well formed and lies within `size` bytes.
static bool parse_field(const char **layout, size_t size, struct field *field) {
  const char *at = strchr(*layout, '@');
  if (!at)
    return false;
  *field = (struct field){.path = *layout, .path_length = (int)(at++ - *layout), .count = 1};
  if (!text_read_number(&at, &field->offset) || *at != ':' || !at[1] || !strchr("iucfp", at[1]))
    return false;
  field->kind = at[1];
  at += 2;
  if (!text_read_number(&at, &field->size))
    return false;
  field->is_array = *at == 'x';
  at += field->is_array;
  if (field->is_array && !text_read_number(&at, &field->count))
    return false;
  *layout = at + strspn(at, " ");
  if (field->kind == 'f' && field->size != 4 && field->size != 8 && field->size < X87_BYTES)
    field->kind = 'u';
  return field->size && field->size <= sizeof(uint128) && field->offset <= size &&
         field->count <= (size - field->offset) / field->size;
}

static bool append_by_layout(byte_vector *text, const struct input_record *input,
                             size_t max_items) {
  const char *layout = input->layout;
  bool braces = *layout != '@';
  text_append(text, "{", braces);
  for (size_t shown = 0; *layout; shown++) {
    struct field field;
    if (!parse_field(&layout, input->bytes.count, &field))
      return false;
    text_append(text, ", ", shown ? 2 : 0);
    if (shown == max_items) {
      text_append(text, "...", 3);
      break;
    }
    if (field.path_length)
      text_append_format(text, "%.*s = ", field.path_length, field.path);
    append_field(text, &field, input->bytes, max_items);
  }
  text_append(text, "}", braces);
  return true;
}

// Something of an integer's size is shown as one, and as text too if it reads as text.
static void append_by_guess(byte_vector *text, struct bytes bytes, size_t max_items) {
  size_t size = bytes.count;
  if (size != 1 && size != 2 && size != 4 && size != 8) {
    append_string(text, bytes, max_items);
    return;
  }
  append_field(text, &(struct field){.kind = size == 1 ? 'c' : 'i', .size = size}, bytes, 1);
  if (size > 1 && is_printable(bytes.at[0]) && is_printable(bytes.at[1])) {
    text_append(text, " or ", 4);
    append_string(text, bytes, size);
  } else if (size > 1 && load(bytes.at, size) > LARGEST_PLAIN_NUMBER) {
    text_append_format(text, " (0x%" PRIx64 ")", (uint64_t)load(bytes.at, size));
  }
}

// A task of Test-Comp names each input after its type. 0 if the name tells no more than a guess.
static char kind_named(const char *name, size_t size) {
  if ((strcmp(name, "float") == 0 && size == 4) || (strcmp(name, "double") == 0 && size == 8))
    return 'f';
  if (!size || size > sizeof(uint128))
    return 0;
  if (text_starts_with(name, "unsigned ") || strcmp(name, "_Bool") == 0)
    return 'u';
  return strcmp(name, "__int128") == 0 ? 'i' : 0;
}

char *values_format(const struct input_record *input, size_t max_items) {
  byte_vector text = {0};
  struct field named = {.kind = kind_named(input->name, input->bytes.count),
                        .size = input->bytes.count};
  if (!*input->layout && named.kind) {
    append_field(&text, &named, input->bytes, 1);
  } else if (!*input->layout || !append_by_layout(&text, input, max_items)) {
    text.count = 0;
    append_by_guess(&text, input->bytes, max_items);
  }
  return text_take(&text);
}

char *values_quote(struct bytes bytes, size_t max_items) {
  byte_vector text = {0};
  append_string(&text, bytes, max_items);
  return text_take(&text);
}

char *values_shell_escapes(const char *word) {
  byte_vector text = {0};
  text_append_format(&text, "$'");
  for (; *word; word++)
    if (is_printable(*word))
      text_append_format(&text, "%s%c", strchr("\\'", *word) ? "\\" : "", *word);
    else
      text_append_format(&text, "\\%03o", (unsigned char)*word);
  text_append_format(&text, "'");
  return text_take(&text);
}

char *values_shell_quotes(const char *word) {
  byte_vector text = {0};
  text_append(&text, "'", 1);
  for (; *word; word++)
    text_append(&text, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
  text_append(&text, "'", 1);
  return text_take(&text);
}

char *values_shell_word(const char *word) {
  bool plain = *word != 0;
  for (const char *at = word; *at; at++)
    plain &= isalnum((unsigned char)*at) || strchr("+,-./:=@_", *at);
  if (plain)
    return xstrdup(word);
  char *shown = text_escape(word, strlen(word));
  bool is_visible = strcmp(shown, word) == 0;
  free(shown);
  return is_visible ? values_shell_quotes(word) : values_shell_escapes(word);
}

char *values_shell_path(const char *path) {
  char *operand = xformat("%s%s", *path == '-' ? "./" : "", path);
  char *word = values_shell_word(operand);
  free(operand);
  return word;
}
