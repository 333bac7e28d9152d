// A word equation, with lengths and a pattern.
// paths: 2
#include <stdio.h>
#include <stdlib.h>
#include <tine.h>

int main(void) {
  char *x = tine_string("x", 12), *y = tine_string("y", 12);
  char *left = tine_string_concat(tine_string_concat(x, "ab"), y);
  char *right = tine_string_concat(tine_string_concat(y, "ba"), x);
  tine_assume(tine_string_length(x) == tine_string_length(y) + 3);
  tine_assume(tine_string_matches(y, "^[a-z]{2,}$"));
  if (tine_string_equal(left, right))
    tine_fail("solved"); // finding: reported
  printf("%s\n", left);
  free(x);
  return 0;
}
