// Making an input concrete loses inputs, but none of the paths that were merged.
// options: --enable merge
// incomplete: concretized
#include <klee/klee.h>
#include <stdlib.h>
#include <tine.h>

int main(void) {
  int x = tine_int("x"), is_large = 0;
  if (x > 5)
    is_large = 1;
  klee_get_value_i32(x);
  if (is_large)
    abort(); // finding: abort
  return 0;
}
