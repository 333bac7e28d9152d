// Making an input concrete loses inputs, but none of the paths that were merged.
// options: --enable merge
// incomplete: concretized
#include <stdio.h>
#include <stdlib.h>
#include <tine.h>

int main(void) {
  int x = tine_int("x"), is_large = 0;
  if (x > 5)
    is_large = 1;
  printf("%f\n", (double)x);
  if (is_large)
    abort(); // finding: abort
  return 0;
}
