// Looking for one byte. The engine skips what is concrete. For the rest, each loop reads no further
// than it must, and has one branch for a byte.
#include "engine.h"
#include <stdbool.h>
#include <string.h>

size_t strlen(const char *text) {
  size_t length = __tine_skip(text, 0, SIZE_MAX);
  while (text[length])
    length++;
  return length;
}

size_t strnlen(const char *text, size_t limit) {
  size_t length = __tine_skip(text, 0, limit);
  while (length != limit && text[length])
    length++;
  return length;
}

// A symbolic byte in a concrete set forks only on whether it is there, which is all that most
// callers ask.
static char *find_in_set(const char *set, size_t count, char wanted) {
  bool found = false;
  size_t index = 0;
  for (size_t i = count; i-- != 0;) {
    found |= set[i] == wanted;
    index = set[i] == wanted ? i : index;
  }
  return __tine_split(found) ? (char *)set + index : NULL;
}

void *memchr(const void *bytes, int wanted, size_t length) {
  const char *text = bytes;
  if (__tine_is_symbolic(wanted) && !__tine_is_symbolic(length) &&
      __tine_skip(text, 0, length) == length)
    return find_in_set(text, length, (char)wanted);
  for (size_t i = __tine_skip(text, wanted, length); i != length; i++)
    if (text[i] == (char)wanted)
      return (char *)text + i;
  return NULL;
}

void *__memrchr(const void *bytes, int wanted, size_t length) {
  // The sanitizers take the whole range to be read.
  __tine_check_set(bytes, length);
  for (const char *text = bytes; length != 0; length--)
    if (text[length - 1] == (char)wanted)
      return (char *)text + length - 1;
  return NULL;
}
weak_alias(__memrchr, memrchr);

void *rawmemchr(const void *bytes, int wanted) {
  const char *text = (const char *)bytes + __tine_skip(bytes, wanted, SIZE_MAX);
  while (*text != (char)wanted)
    text++;
  return (char *)text;
}

char *__strchrnul(const char *text, int wanted) {
  text += __tine_skip(text, wanted, SIZE_MAX);
  while ((*text != (char)wanted) & (*text != '\0'))
    text++;
  return (char *)text;
}
weak_alias(__strchrnul, strchrnul);

// The caller would fork on the result anyway, and forking here keeps the pointer concrete.
char *strchr(const char *text, int wanted) {
  if (__tine_is_symbolic(wanted)) {
    size_t length = __tine_skip(text, 0, SIZE_MAX);
    if (__tine_readable(text + length, 2) == 1 && !__tine_is_symbolic(text[length]) &&
        text[length] == '\0')
      return find_in_set(text, length + 1, (char)wanted);
  }
  char *stop = __strchrnul(text, wanted);
  return __tine_split(*stop == (char)wanted) ? stop : NULL;
}

// Searching backwards forks once for each position, rather than for each set of matches.
char *strrchr(const char *text, int wanted) {
  for (size_t left = strlen(text) + 1; left != 0; left--)
    if (text[left - 1] == (char)wanted)
      return (char *)text + left - 1;
  return NULL;
}
