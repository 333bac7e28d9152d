// What ungetc has left in a stream.
#pragma once
#include "engine.h"
#include <stdio_impl.h>

// How many of the unread bytes glibc would hold apart, as not having come from the file.
static inline size_t count_pushed(const FILE *stream) {
  size_t unread = stream->rend - stream->rpos;
  return __tine_split(stream->pushed_from - 1 < unread ? unread - stream->pushed_from + 1 : 0);
}
