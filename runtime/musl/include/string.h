// The library's own copies are not the program's, so they are never checked for overlap.
#pragma once
#include_next <string.h>

#include "engine.h"

static inline void *__copy_unchecked(void *to, const void *from, size_t length) {
  __tine_copy(to, from, length);
  return to;
}

#define memcpy(to, from, length) __copy_unchecked(to, from, length)
