// Knuth-Morris-Pratt search finds the same first match as the plain search.
#include <klee/klee.h>

enum { TEXT = 8, PATTERN = 3 };

static int plain(const char *text, const char *pattern) {
  for (int at = 0; at + PATTERN <= TEXT; at++) {
    int k = 0;
    while (k < PATTERN && text[at + k] == pattern[k])
      k++;
    if (k == PATTERN)
      return at;
  }
  return -1;
}

static int kmp(const char *text, const char *pattern) {
  int border[PATTERN + 1] = {-1};
  for (int i = 0, k = -1; i < PATTERN; i++) {
    while (k >= 0 && pattern[k] != pattern[i])
      k = border[k];
    border[i + 1] = ++k;
  }
  for (int i = 0, k = 0; i < TEXT; i++) {
    while (k >= 0 && pattern[k] != text[i])
      k = border[k];
    if (++k == PATTERN)
      return i + 1 - PATTERN;
  }
  return -1;
}

int main(void) {
  char text[TEXT], pattern[PATTERN];
  klee_make_symbolic(text, sizeof text, "text");
  klee_make_symbolic(pattern, sizeof pattern, "pattern");
  klee_assert(kmp(text, pattern) == plain(text, pattern));
  return 0;
}
