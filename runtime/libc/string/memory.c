// Copying and filling, which the engine does in one step.
#include "engine.h"
#include <string.h>

#undef memcpy

void *memcpy(void *to, const void *from, size_t length) {
  __tine_copy_apart(to, from, length);
  return to;
}

void *mempcpy(void *to, const void *from, size_t length) {
  __tine_copy_apart(to, from, length);
  return (char *)to + length;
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
