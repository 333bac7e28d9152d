// Comparisons. Those of strings fork on whether they are equal, and those of memory never do.
#include "engine.h"
#include "libc/characters.h"
#include "unused.h"
#include <stdbool.h>
#include <string.h>
#include <strings.h>

static inline int unchanged(int c) { return c; }

// How many symbolic bytes are compared in one condition.
enum { WINDOW = 32 };

// The same number, in a form whose range shows the solver that it is not zero.
static inline int known_nonzero(int difference) {
  return difference < 0 ? difference | -256 : (int)((unsigned)(difference - 1) % 256) + 1;
}

// Compares a window, in which every byte may be read. False if the texts go on alike; otherwise
// `result` is their difference.
static inline bool compare_window(const unsigned char *left, const unsigned char *right,
                                  size_t count, int (*fold)(int), int *result) {
  bool equal = true, go_on = true;
  int difference = 0;
  for (size_t i = count; i-- != 0;) {
    int a = fold(left[i]), b = fold(right[i]);
    bool ends = (__tine_is_symbolic(a) ? b : a) == 0;
    equal = (a == b) & (ends | equal);
    go_on &= !ends;
    difference = a != b ? a - b : difference;
  }
  *result = 0;
  if (__tine_split(equal))
    return !__tine_split(go_on);
  *result = known_nonzero(difference);
  return true;
}

// The difference at the first byte where the texts differ or end, or else at index `last`.
static inline int compare(const char *left, const char *right, size_t last, int (*fold)(int)) {
  int known = fold == unchanged ? __tine_compare(left, right, last + (last != SIZE_MAX), true)
                                : TINE_UNDECIDED;
  if (known != TINE_UNDECIDED)
    return known;
  for (size_t i = 0;; i++) {
    int a = fold((unsigned char)left[i]);
    int b = fold((unsigned char)right[i]);
    bool stops = (a != b) | (a == 0) | (i == last);
    size_t count = 0;
    if (__tine_is_symbolic(stops)) {
      count = __tine_readable(left + i, last - i < WINDOW ? last - i + 1 : WINDOW);
      count = __tine_readable(right + i, count);
    }
    if (count > 1) {
      int result;
      if (compare_window((const unsigned char *)left + i, (const unsigned char *)right + i, count,
                         fold, &result))
        return result;
      i += count - 1;
      if (i == last)
        return 0;
    } else if (stops) {
      return a - b;
    }
  }
}

// glibc's comparisons of strings give only a sign on i386.
static inline int as_result(int difference) {
  return sizeof(long) == 4 ? (difference > 0) - (difference < 0) : difference;
}

int strcmp(const char *left, const char *right) {
  return as_result(compare(left, right, SIZE_MAX, unchanged));
}

int strncmp(const char *left, const char *right, size_t limit) {
  return limit ? as_result(compare(left, right, limit - 1, unchanged)) : 0;
}

int strcasecmp(const char *left, const char *right) {
  return as_result(compare(left, right, SIZE_MAX, to_lower));
}

int strncasecmp(const char *left, const char *right, size_t limit) {
  return limit ? as_result(compare(left, right, limit - 1, to_lower)) : 0;
}

int strcasecmp_l(const char *left, const char *right, UNUSED locale_t locale) {
  return strcasecmp(left, right);
}

int strncasecmp_l(const char *left, const char *right, size_t limit, UNUSED locale_t locale) {
  return strncasecmp(left, right, limit);
}

// C lets memcmp read all of both ranges, so symbolic differences are gathered into one term.
static inline int compare_bytes(const void *left, const void *right, size_t length) {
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

int __compare_bytes(const void *left, const void *right, size_t length) {
  int known = __tine_compare(left, right, length, false);
  if (known != TINE_UNDECIDED)
    return known;
  __tine_check_access(left, length);
  __tine_check_access(right, length);
  return compare_bytes(left, right, length);
}

// The sanitizers take every byte to be used.
int(memcmp)(const void *left, const void *right, size_t length) {
  int known = __tine_compare(left, right, length, false);
  if (known != TINE_UNDECIDED)
    return known;
  __tine_check_set(left, length);
  __tine_check_set(right, length);
  return compare_bytes(left, right, length);
}
weak_alias(memcmp, bcmp);
