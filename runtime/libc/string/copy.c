// Copying up to a terminator.
#include <string.h>

typedef char character;
#define LENGTH strlen
#define LENGTH_WITHIN strnlen
#define RETURNING_START(name) str##name
#define RETURNING_END(name) stp##name
#include "libc/string/copy.h"

weak_alias(stpcpy, __stpcpy);

void *memccpy(void *to, const void *from, int last, size_t size) {
  const char *found = memchr(from, last, size);
  size_t length = found ? (size_t)(found - (const char *)from) + 1 : size;
  __tine_copy_apart(to, from, length);
  return found ? (char *)to + length : NULL;
}
