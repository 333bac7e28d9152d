// Writes values so that both a reader and a C compiler take them for what they are.
#include "report/driver/call.h"

#include "base/text.h"
#include "report/values.h"
#include "term/node.h"

#include <inttypes.h>
#include <string.h>

enum { X87_BYTES = 10 };

static void append_character(byte_vector *text, uint8_t byte, char quote) {
  static const char special[] = "\n\t\r\\", letters[] = "ntr\\";
  const char *found = byte ? strchr(special, byte) : NULL;
  bool could_be_trigraph = byte == '?' && text->count && VECTOR_LAST(*text) == '?';
  if (found || byte == (uint8_t)quote || could_be_trigraph)
    text_append_format(text, "\\%c", found ? letters[found - special] : byte);
  else
    text_append_format(text, byte >= ' ' && byte <= '~' ? "%c" : "\\%03o", byte);
}

const char *string_literal(struct call *call, const uint8_t *bytes, size_t count) {
  byte_vector text = {0};
  count -= count && !bytes[count - 1]; // a literal brings its own NUL
  text_append(&text, "\"", 1);
  for (size_t i = 0; i < count; i++)
    append_character(&text, bytes[i], '"');
  text_append(&text, "\"", 1);
  return names_adopt(&call->names, text_take(&text));
}

static void append_integer(byte_vector *text, const struct c_type *type, uint64_t value,
                           unsigned width) {
  int64_t negative = type->is_signed ? word_signed(value, width) : 0;
  VECTOR_EACH (item, type->enumerators)
    if (!type->is_foreign && (item->value & width_mask(width)) == value) {
      text_append_format(text, "%s", item->name);
      return;
    }
  if (type->is_character && value >= ' ' && value <= '~') {
    text_append(text, "'", 1);
    append_character(text, (uint8_t)value, '\'');
    text_append(text, "'", 1);
  } else if (negative == INT64_MIN) {
    text_append_format(text, "(-%" PRId64 " - 1)", INT64_MAX);
  } else if (negative < 0) {
    text_append_format(text, "%" PRId64, negative);
  } else {
    text_append_format(text, "%" PRIu64 "%s", value,
                       !type->is_signed && value > INT32_MAX ? "u" : "");
  }
}

static void append_nan(byte_vector *text, const uint8_t *bytes, uint64_t size, const char *suffix) {
  unsigned quiet = size == sizeof(float) ? 22 : size == sizeof(double) ? 51 : 62;
  uint64_t bits = driver_read(bytes, (struct driver_bits){.size = (uint32_t)size, .width = 64});
  text_append_format(text, "__builtin_nan%s%s(\"0x%" PRIx64 "\")", bits >> quiet & 1 ? "" : "s",
                     suffix, bits & width_mask(quiet));
}

static void append_real(byte_vector *text, const uint8_t *bytes, uint64_t size) {
  const char *suffix = size == sizeof(float) ? "f" : size == sizeof(double) ? "" : "l";
  char *layout = xformat("@0:f%" PRIu64, size);
  char *digits = values_format(&(struct input_record){"", {bytes, size}, layout}, 1);
  text_append(text, "-", *digits == '-');
  if (strstr(digits, "nan"))
    append_nan(text, bytes, size, suffix);
  else if (strstr(digits, "inf"))
    text_append_format(text, "__builtin_inf%s()", suffix);
  else
    text_append_format(text, "%s%s%s", digits + (*digits == '-'), strpbrk(digits, ".e") ? "" : ".0",
                       suffix);
  free(digits);
  free(layout);
}

static void append_number(byte_vector *text, const struct field *field, const uint8_t *bytes) {
  const struct c_type *type = c_plain(field->leaf.type);
  struct driver_bits bits = field->slot.bits;
  bits.offset = 0;
  uint64_t low = driver_read(bytes, bits);
  if (type->kind == C_REAL)
    append_real(text, bytes, type->size);
  else if (bits.width <= 64)
    append_integer(text, type, low, bits.width);
  else
    text_append_format(text, "(%s)((unsigned __int128)0x%" PRIx64 " << 64 | 0x%" PRIx64 ")",
                       type->name, driver_read(bytes, (struct driver_bits){8, 8, .width = 64}),
                       low);
}

static bool is_text(const struct part *part) {
  const struct c_type *type = c_plain(part->field->leaf.type);
  return !c_is_arithmetic(type) || (part->count && type->kind == C_INTEGER && type->size == 1);
}

bool part_is_block(const struct part *part) {
  return !slot_is_link(&part->field->slot) && (part->count || is_text(part));
}

uint64_t part_size(const struct part *part) {
  uint64_t size = part->field->slot.bits.size;
  if (part->count)
    return part->count * size;
  return c_plain(part->field->leaf.type)->kind == C_REAL ? min_u64(size, X87_BYTES) : size;
}

const char *part_literal(struct call *call, const struct part *part, const uint8_t *bytes) {
  if (is_text(part))
    return string_literal(call, bytes, part_size(part));
  byte_vector text = {0};
  text_append(&text, "{", part->count != 0);
  for (uint64_t i = 0; i < max_u64(part->count, 1); i++) {
    text_append(&text, ", ", i ? 2 : 0);
    append_number(&text, part->field, bytes + i * part->field->slot.bits.size);
  }
  text_append(&text, "}", part->count != 0);
  return names_adopt(&call->names, text_take(&text));
}

const char *part_block_literal(struct call *call, const struct part *part, const uint8_t *bytes) {
  const struct c_type *type = c_plain(part->field->leaf.type);
  if (is_text(part))
    return part_literal(call, part, bytes);
  return call_format(
      call, call->driver->language == SOURCE_CXX ? "(std::vector<%s>%s).data()" : "(%s[])%s",
      (type->kind == C_ENUM ? c_plain(type->target) : type)->name, part_literal(call, part, bytes));
}

const char *part_address(struct call *call, const struct part *part) {
  return part->count ? part->lvalue : call_format(call, "&%s", part->lvalue);
}
