// Standard error has no buffer whose position could become symbolic, so what is written there may
// keep a symbolic length, and a message need not fork.
#pragma once
#include "engine.h"
#include <stdbool.h>
#include <stdio_impl.h>
#include <string.h>

enum { STANDARD_ERROR = 2 };

static inline bool is_for_messages(const FILE *stream) {
  return stream->fd == STANDARD_ERROR && stream->buf_size == 0;
}

// As in glibc, a stream that has carried wide characters refuses bytes.
static inline bool is_wide(const FILE *stream) { return stream->mode > 0; }

// strnlen. For a message it forks only if the string may run into bytes that cannot be read.
static inline size_t length_to_write(const FILE *stream, const char *text, size_t limit) {
  if (!is_for_messages(stream))
    return strnlen(text, limit);
  size_t plain = __tine_skip(text, 0, limit);
  size_t readable = plain + __tine_readable(text + plain, limit - plain);
  size_t length = readable;
  bool ends = readable == limit;
  for (size_t i = readable; i-- != plain;) {
    length = text[i] ? length : i;
    ends |= text[i] == '\0';
  }
  return __tine_split(ends) ? length : readable + strnlen(text + readable, limit - readable);
}
