// Horspool's search finds what a plain search does.
#include <klee/klee.h>

enum { TEXT = 7, PATTERN = 3 };

static int matches(const unsigned char *text, const unsigned char *pattern) {
  for (int i = PATTERN - 1; i >= 0; i--)
    if (text[i] != pattern[i])
      return 0;
  return 1;
}

int main(void) {
  unsigned char text[TEXT], pattern[PATTERN], skip[256];
  klee_make_symbolic(text, sizeof text, "text");
  klee_make_symbolic(pattern, sizeof pattern, "pattern");
  for (int c = 0; c < 256; c++)
    skip[c] = PATTERN;
  for (int i = 0; i < PATTERN - 1; i++)
    skip[pattern[i]] = PATTERN - 1 - i;
  int fast = 0, plain = 0;
  while (fast + PATTERN <= TEXT && !matches(text + fast, pattern))
    fast += skip[text[fast + PATTERN - 1]];
  while (plain + PATTERN <= TEXT && !matches(text + plain, pattern))
    plain++;
  klee_assert(plain + PATTERN > TEXT ? fast + PATTERN > TEXT : fast == plain);
  return 0;
}
