// Copying, comparing and splitting wide strings.
#include <errno.h>
#include <stdbool.h>
#include <wchar.h>

typedef wchar_t character;
#define LENGTH wcslen
#define LENGTH_WITHIN wcsnlen
#define RETURNING_START(name) wcs##name
#define RETURNING_END(name) wcp##name
#include "libc/string/copy.h"

wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count) {
  __tine_copy_apart(to, from, count * sizeof *to);
  return to;
}

wchar_t *wmempcpy(wchar_t *to, const wchar_t *from, size_t count) {
  return wmemcpy(to, from, count) + count;
}

// A difference of characters could overflow, so glibc gives only its sign.
static inline int compare(const wchar_t *left, const wchar_t *right, size_t limit, bool is_text) {
  for (size_t i = 0; i != limit; i++)
    if ((left[i] != right[i]) | (is_text & (left[i] == 0)))
      return (left[i] > right[i]) - (left[i] < right[i]);
  return 0;
}

int wcscmp(const wchar_t *left, const wchar_t *right) {
  return compare(left, right, SIZE_MAX, true);
}

int wcsncmp(const wchar_t *left, const wchar_t *right, size_t limit) {
  return compare(left, right, limit, true);
}

int wmemcmp(const wchar_t *left, const wchar_t *right, size_t count) {
  return compare(left, right, count, false);
}

wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest) {
  if (!text && !(text = *rest)) {
    errno = EINVAL;
    return NULL;
  }
  text += wcsspn(text, separators);
  *rest = wcspbrk(text, separators);
  if (*rest)
    *(*rest)++ = L'\0';
  return *text ? text : NULL;
}
