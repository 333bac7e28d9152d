// The value is kept, so the assertion cannot fail; the others are lost, so this is no proof.
// paths: 1
// verdict: unknown
// incomplete: concretized
#include <stdio.h>
#include <tine.h>

int main(void) {
  int x = tine_range(3, 900, "x");
  int fixed = tine_concretize(x);
  tine_assert(x == fixed && !tine_is_symbolic((size_t)fixed));
  printf("%d\n", fixed);
  return 0;
}
