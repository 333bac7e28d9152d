// Copying and filling, which the engine does in one step.
#include "engine.h"
#include <string.h>

void *memcpy(void *restrict to, const void *restrict from, size_t length) {
  __tine_copy(to, from, length);
  return to;
}

void *memmove(void *to, const void *from, size_t length) {
  __tine_copy(to, from, length);
  return to;
}

void *memset(void *to, int byte, size_t length) {
  __tine_fill(to, byte, length);
  return to;
}

void explicit_bzero(void *to, size_t length) { __tine_fill(to, 0, length); }
