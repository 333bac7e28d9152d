// Looking for a set of bytes or for a substring, with one fork for each position.
#include "libc/characters.h"
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool is_among(char c, const char *set, size_t count) {
  bool found = false;
  for (size_t i = 0; i != count; i++)
    found |= set[i] == c;
  return found;
}

size_t strspn(const char *text, const char *accepted) {
  size_t count = strlen(accepted);
  size_t length = 0;
  while (is_among(text[length], accepted, count))
    length++;
  return length;
}

size_t strcspn(const char *text, const char *rejected) {
  size_t count = strlen(rejected) + 1;
  size_t length = 0;
  while (!is_among(text[length], rejected, count))
    length++;
  return length;
}

void *memmem(const void *bytes, size_t size, const void *wanted, size_t length) {
  // The sanitizers take all of both ranges to be read.
  __tine_check_set(bytes, size);
  __tine_check_set(wanted, length);
  if (length > size)
    return NULL;
  for (size_t at = 0; at <= size - length; at++)
    if (memcmp((const char *)bytes + at, wanted, length) == 0)
      return (char *)bytes + at;
  return NULL;
}

// A window is compared only once it is known to lie before the text's end.
static inline char *find(const char *text, const char *wanted,
                         int (*compare)(const void *, const void *, size_t)) {
  size_t length = strlen(wanted);
  for (bool is_measured = false;; text++, is_measured = true) {
    size_t skipped =
        length && compare == __compare_bytes ? __tine_skip(text, *wanted, SIZE_MAX) : 0;
    text += skipped;
    if ((skipped || !is_measured) && strnlen(text, length) != length)
      return NULL;
    if (compare(text, wanted, length) == 0)
      return (char *)text;
    if (text[length] == '\0')
      return NULL;
  }
}

static int compare_folded(const void *left, const void *right, size_t length) {
  int differences = 0;
  for (size_t i = 0; i != length; i++)
    differences |= to_lower(((const char *)left)[i]) ^ to_lower(((const char *)right)[i]);
  return differences;
}

char *strstr(const char *text, const char *wanted) { return find(text, wanted, __compare_bytes); }

char *strcasestr(const char *text, const char *wanted) {
  return find(text, wanted, compare_folded);
}
