// Building, escaping and scanning text.
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void text_append(byte_vector *text, const void *bytes, size_t count) {
  VECTOR_RESERVE(*text, text->count + count + 1);
  if (count)
    memcpy(text->at + text->count, bytes, count);
  text->count += count;
  text->at[text->count] = 0;
}

void text_append_format(byte_vector *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  VECTOR_RESERVE(*text, text->count + length + 1);
  va_start(arguments, format);
  vsnprintf((char *)text->at + text->count, length + 1, format, arguments);
  va_end(arguments);
  text->count += length;
}

char *text_take(byte_vector *text) {
  text_append(text, "", 0);
  char *taken = (char *)text->at;
  *text = (byte_vector){0};
  return taken;
}

static bool is_visible(uint32_t code) {
  bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
  bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  bool surrogate = code >= 0xD800 && code < 0xE000;
  return !control && !reorders && !surrogate && code <= 0x10FFFF;
}

// The length of the visible character that the bytes start with, or 0.
static size_t visible_length(const uint8_t *bytes, size_t count) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  if (bytes[0] < 0x80)
    return is_visible(bytes[0]);
  size_t length = (size_t)__builtin_clz(~((uint32_t)bytes[0] << 24));
  if (length < 2 || length > 4 || length > count)
    return 0;
  uint32_t code = bytes[0] & (0x7FU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (bytes[i] & 0x3FU);
  }
  return code >= least[length] && is_visible(code) ? length : 0;
}

char *text_escape(const void *bytes, size_t count) {
  const uint8_t *at = bytes;
  byte_vector text = {0};
  for (size_t i = 0; i < count;) {
    size_t length = visible_length(at + i, count - i);
    if (length)
      text_append(&text, at + i, length);
    else if (at[i] == '\n' || at[i] == '\t' || at[i] == '\r')
      text_append(&text, at[i] == '\n' ? "\\n" : at[i] == '\t' ? "\\t" : "\\r", 2);
    else
      text_append_format(&text, "\\x%02x", at[i]);
    i += length ? length : 1;
  }
  return text_take(&text);
}

const char *text_article(uint64_t number) {
  while (number >= 1000)
    number /= 1000;
  return number == 8 || number == 11 || number == 18 || number / 10 == 8 || number / 100 == 8 ? "an"
                                                                                              : "a";
}

bool text_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_read_number(const char **text, uint64_t *number) {
  const char *start = *text;
  for (*number = 0; **text >= '0' && **text <= '9'; ++*text)
    if (__builtin_mul_overflow(*number, 10, number) ||
        __builtin_add_overflow(*number, **text - '0', number))
      return false;
  return *text != start;
}

size_t text_mark_length(const uint8_t *bytes, size_t count) {
  static const uint8_t mark[] = {0xEF, 0xBB, 0xBF};
  return count >= sizeof mark && memcmp(bytes, mark, sizeof mark) == 0 ? sizeof mark : 0;
}
