// Iterative wildcard matching agrees with the recursive definition.
#include <klee/klee.h>

enum { PATTERN = 6, NAME = 5 };

static int recursive(const char *p, const char *s) {
  if (*p == '*')
    return recursive(p + 1, s) || (*s && recursive(p, s + 1));
  if (!*s)
    return !*p;
  return (*p == '?' || *p == *s) && recursive(p + 1, s + 1);
}

static int iterative(const char *p, const char *s) {
  const char *star = 0, *resume = 0;
  while (*s) {
    if (*p == '*') {
      star = ++p;
      resume = s;
    } else if (*p == '?' || *p == *s) {
      p++;
      s++;
    } else if (star) {
      p = star;
      s = ++resume;
    } else
      return 0;
  }
  while (*p == '*')
    p++;
  return !*p;
}

int main(void) {
  char pattern[PATTERN + 1], name[NAME + 1];
  klee_make_symbolic(pattern, sizeof pattern, "pattern");
  klee_make_symbolic(name, sizeof name, "name");
  pattern[PATTERN] = name[NAME] = 0;
  klee_assert(recursive(pattern, name) == iterative(pattern, name));
  return 0;
}
