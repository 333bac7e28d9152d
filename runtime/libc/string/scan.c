// Looking for one byte. Each loop reads no further than it must, and has one branch for a byte.
#include "engine.h"
#include <string.h>

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length])
    length++;
  return length;
}

size_t strnlen(const char *text, size_t limit) {
  size_t length = 0;
  while (length != limit && text[length])
    length++;
  return length;
}

void *memchr(const void *bytes, int wanted, size_t length) {
  const char *text = bytes;
  for (size_t i = 0; i != length; i++)
    if (text[i] == (char)wanted)
      return (char *)text + i;
  return NULL;
}

void *rawmemchr(const void *bytes, int wanted) {
  const char *text = bytes;
  while (*text != (char)wanted)
    text++;
  return (char *)text;
}

char *__strchrnul(const char *text, int wanted) {
  while ((*text != (char)wanted) & (*text != '\0'))
    text++;
  return (char *)text;
}
weak_alias(__strchrnul, strchrnul);

// The caller would fork on the result anyway, and forking here keeps the pointer concrete.
char *strchr(const char *text, int wanted) {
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
