// On every pair of short strings, each formula agrees with the C library, which forks.
// options: --tests all
#include <regex.h>
#include <string.h>
#include <tine.h>

int main(void) {
  char *a = tine_string("a", 3), *b = tine_string("b", 2), joined[8];
  size_t length = tine_string_length(a);
  int equal = tine_string_equal(a, b);
  char *both = tine_string_concat(a, b);
  const char *pattern = "^(ab?|[^a-y]){1,2}c*$|\\<z";
  int matches = tine_string_matches(a, pattern);

  tine_assert(length == strlen(a));
  tine_assert(equal == !strcmp(a, b));
  tine_assert(!strcmp(both, strcat(strcpy(joined, a), b)));
  if (*b)
    return equal;
  regex_t compiled;
  regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB);
  tine_assert(matches == !regexec(&compiled, a, 0, NULL, 0));
  regfree(&compiled);
  return matches;
}
