// A size that can pass the cap loses paths, so the program is not called safe.
// options: --max-symbolic-size=100
// verdict: unknown
// incomplete: size-cap
#include <stdlib.h>
#include <tine.h>

int main(void) {
  free(malloc((size_t)tine_range(1, 200, "n")));
  return 0;
}
