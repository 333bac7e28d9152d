// Names that glibc's inline functions and macros call.
#include <string.h>
#include <wchar.h>

void *rawmemchr(const void *bytes, int wanted);

size_t __mbrlen(const char *bytes, size_t size, mbstate_t *state) {
  return mbrlen(bytes, size, state);
}

void *__mempcpy(void *to, const void *from, size_t length) { return mempcpy(to, from, length); }
void *__rawmemchr(const void *bytes, int wanted) { return rawmemchr(bytes, wanted); }

int __memcmpeq(const void *left, const void *right, size_t length) {
  return (memcmp)(left, right, length);
}
