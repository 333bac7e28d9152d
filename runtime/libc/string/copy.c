// Copying up to a terminator.
#include "engine.h"
#include <string.h>

char *__stpcpy(char *restrict to, const char *restrict from) {
  size_t length = strlen(from);
  __tine_copy(to, from, length);
  // The source's NUL may be a symbolic byte that is only constrained to be zero.
  to[length] = '\0';
  return to + length;
}
weak_alias(__stpcpy, stpcpy);

char *__stpncpy(char *restrict to, const char *restrict from, size_t size) {
  size_t length = strnlen(from, size);
  __tine_copy(to, from, length);
  __tine_fill(to + length, 0, size - length);
  return to + length;
}
weak_alias(__stpncpy, stpncpy);

size_t strlcpy(char *to, const char *from, size_t size) {
  size_t length = strlen(from);
  if (size != 0) {
    size_t kept = length < size ? length : size - 1;
    __tine_copy(to, from, kept);
    to[kept] = '\0';
  }
  return length;
}

void *memccpy(void *restrict to, const void *restrict from, int last, size_t size) {
  const char *found = memchr(from, last, size);
  size_t length = found ? (size_t)(found - (const char *)from) + 1 : size;
  __tine_copy(to, from, length);
  return found ? (char *)to + length : NULL;
}
