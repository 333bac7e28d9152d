// Ranges that only touch, or that are not really read or written, do not overlap. No check forks.
// variants: --cflag=-fno-builtin | --cflag=-fno-builtin -m32
// paths: 1
#define _GNU_SOURCE
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <tine.h>
#include <wchar.h>

static int never_equal(const void *left, const void *right) { return left || right; }

int main(void) {
  char text[32] = "abcd";
  wchar_t wide[16] = L"abcd";
  size_t count = 0;
  memcpy(text, text, 5);
  wmemcpy(wide, wide, 5);
  strcpy(text + 5, text);
  wcscpy(wide + 5, wide);
  strncpy(text + 2, text, 2);
  memccpy(text + 2, text, 'b', 9);
  strcat(text, text + 4);
  strncat(text, text, 0);
  snprintf(text, 5, "%s and more", text + 5);
  sprintf(text + 2, "%.2s", text);
  snprintf(text, 0, "%s", text);
  snprintf(text + 5, sizeof text - 5, "%s", text);
  swprintf(wide + 5, 9, L"%ls", wide);
  // The library's own copy of the key overlaps.
  lsearch(text + 17, text + 16, &count, 4, never_equal);
  printf("%s %s %ls\n", text, text + 5, wide + 5);
  memcpy(text + 16, text, tine_range(0, 17, "length"));
  return 0;
}
