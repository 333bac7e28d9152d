// Comparisons. Those of strings fork once for each byte, and those of memory never do.
#include "engine.h"
#include "libc/characters.h"
#include "unused.h"
#include <string.h>
#include <strings.h>

static inline int unchanged(int c) { return c; }

// The difference at the first byte where the texts differ or end, or else at index `last`.
static inline int compare(const char *left, const char *right, size_t last, int (*fold)(int)) {
  for (size_t i = 0;; i++) {
    int a = fold((unsigned char)left[i]);
    int b = fold((unsigned char)right[i]);
    if ((a != b) | (a == 0) | (i == last))
      return a - b;
  }
}

int strcmp(const char *left, const char *right) {
  for (size_t i = 0;; i++) {
    unsigned char a = left[i];
    unsigned char b = right[i];
    if ((a != b) | (a == 0))
      return a - b;
  }
}

int strncmp(const char *left, const char *right, size_t limit) {
  return limit ? compare(left, right, limit - 1, unchanged) : 0;
}

int strcasecmp(const char *left, const char *right) {
  return compare(left, right, SIZE_MAX, to_lower);
}

int strncasecmp(const char *left, const char *right, size_t limit) {
  return limit ? compare(left, right, limit - 1, to_lower) : 0;
}

int strcasecmp_l(const char *left, const char *right, UNUSED locale_t locale) {
  return strcasecmp(left, right);
}

int strncasecmp_l(const char *left, const char *right, size_t limit, UNUSED locale_t locale) {
  return strncasecmp(left, right, limit);
}

// C lets memcmp read all of both ranges, so symbolic differences are gathered into one term.
int memcmp(const void *left, const void *right, size_t length) {
  __tine_check_access(left, length);
  __tine_check_access(right, length);
  const unsigned char *a = left;
  const unsigned char *b = right;
  int result = 0;
  for (size_t i = 0; i != length; i++) {
    int difference = a[i] - b[i];
    result = result ? result : difference;
    if (__tine_is_symbolic(result))
      continue;
    if (result)
      break;
  }
  return result;
}
weak_alias(memcmp, bcmp);
