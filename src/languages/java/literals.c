#include "languages/java/literals.h"

#include "base/text.h"
#include "frontends/objects/script.h"
#include "report/values.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char types[] = "ZBCSIFJD";
static const char *const type_names[] = {"boolean", "byte",  "char", "short",
                                         "int",     "float", "long", "double"};

static size_t size_of(char type) { return (size_t)1 << (strchr(types, type) - types) / 2; }

static uint64_t bits_at(const uint8_t *bytes, size_t size) {
  uint64_t bits = 0;
  memcpy(&bits, bytes, size);
  return bits;
}

// javac reads a \u escape before anything else, so those of a line break or a quote would not do.
static void append_unit(byte_vector *text, uint16_t unit, char quote) {
  static const char escaped[] = "\b\t\n\f\r\\";
  const char *known = unit && unit < 0x80 ? strchr(escaped, unit) : NULL;
  if (known || unit == quote)
    text_append_format(text, "\\%c", known ? "btnfr\\"[known - escaped] : quote);
  else
    text_append_format(text, unit >= ' ' && unit <= '~' ? "%c" : "\\u%04x", unit);
}

// With the fewest digits that give the same number again.
static void append_float(byte_vector *text, bool is_double, uint64_t bits) {
  union {
    uint64_t bits;
    double wide;
    float narrow;
  } pun = {bits};
  double value = is_double ? pun.wide : pun.narrow;
  const char *class = is_double ? "Double" : "Float";
  char digits[32];
  if (isnan(value) && (is_double ? bits != 0x7FF8000000000000 : (uint32_t)bits != 0x7FC00000)) {
    text_append_format(text,
                       is_double ? "Double.longBitsToDouble(0x%" PRIx64 "L)"
                                 : "Float.intBitsToFloat(0x%" PRIx64 ")",
                       is_double ? bits : (uint32_t)bits);
  } else if (!isfinite(value)) {
    text_append_format(text, "%s.%s", class,
                       isnan(value) ? "NaN"
                       : value > 0  ? "POSITIVE_INFINITY"
                                    : "NEGATIVE_INFINITY");
  } else {
    for (int count = FLT_DIG; count <= DBL_DECIMAL_DIG; count++) {
      snprintf(digits, sizeof digits, "%.*g", count, value);
      if ((is_double ? strtod(digits, NULL) : strtof(digits, NULL)) == value)
        break;
    }
    text_append_format(text, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0",
                       is_double ? "" : "f");
  }
}

static void append_element(byte_vector *text, char type, uint64_t bits) {
  unsigned spare = 64 - 8 * (unsigned)size_of(type);
  if (type == 'Z') {
    text_append_format(text, bits & 1 ? "true" : "false");
  } else if (type == 'C') {
    text_append_format(text, "'");
    append_unit(text, (uint16_t)bits, '\'');
    text_append_format(text, "'");
  } else if (type == 'F' || type == 'D') {
    append_float(text, type == 'D', bits);
  } else {
    text_append_format(text, "%" PRId64 "%s", (int64_t)(bits << spare) >> spare,
                       type == 'J' ? "L" : "");
  }
}

void literal_number(byte_vector *text, char type, uint64_t bits) {
  text_append_format(text, "%s", type == 'B' ? "(byte) " : type == 'S' ? "(short) " : "");
  append_element(text, type, bits);
}

void literal_string(byte_vector *text, struct bytes units) {
  text_append_format(text, "\"");
  for (size_t i = 0; i + 1 < units.count; i += 2)
    append_unit(text, (uint16_t)bits_at(units.at + i, 2), '"');
  text_append_format(text, "\"");
}

static void append_elements(byte_vector *text, char type, struct bytes elements) {
  size_t size = size_of(type);
  text_append_format(text, "{");
  for (size_t i = 0; i + size <= elements.count; i += size) {
    text_append_format(text, "%s", i ? ", " : "");
    append_element(text, type, bits_at(elements.at + i, size));
  }
  text_append_format(text, "}");
}

void literal_array(byte_vector *text, char type, struct bytes elements) {
  text_append_format(text, "new %s[] ", type_names[strchr(types, type) - types]);
  append_elements(text, type, elements);
}

// Its layout is its type, and an array's bytes start with its count.
char *literal_of_input(const struct input_record *input, size_t max_items) {
  bool is_string = strcmp(input->layout, "String") == 0, is_array = *input->layout == '[';
  char type = (char)(is_string ? 'C' : input->layout[is_array]);
  struct bytes bytes = input->bytes;
  byte_vector text = {0};
  if (!type || !strchr(types, type) ||
      (is_string || is_array ? bytes.count < INPUT_COUNT_BYTES : bytes.count != size_of(type)))
    return values_format(input, max_items);
  if (!is_string && !is_array) {
    append_element(&text, type, bits_at(bytes.at, bytes.count));
    return text_take(&text);
  }
  uint64_t count = min_u64(bits_at(bytes.at, INPUT_COUNT_BYTES),
                           (bytes.count - INPUT_COUNT_BYTES) / size_of(type));
  bytes = (struct bytes){bytes.at + INPUT_COUNT_BYTES, min_u64(count, max_items) * size_of(type)};
  if (is_string)
    literal_string(&text, bytes);
  else
    append_elements(&text, type, bytes);
  text_append_format(&text, "%s", count > max_items ? "..." : "");
  return text_take(&text);
}
