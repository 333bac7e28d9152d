// The library's own calls are not the program's. Its copies are never checked for overlap, and its
// comparisons may pass over unset bytes that do not decide them.
#pragma once
#include_next <string.h>

#include "engine.h"

static inline void *__copy_unchecked(void *to, const void *from, size_t length) {
  __tine_copy(to, from, length);
  return to;
}

int __compare_bytes(const void *left, const void *right, size_t length);

#define memcpy(to, from, length) __copy_unchecked(to, from, length)
#define memcmp(left, right, length) __compare_bytes(left, right, length)
