// The summing loop of the lecture, with its overflow guarded.
// variants: -O0 | -m32 | --jobs 2 | --enable merge,prune,summaries
#include <assert.h>
#include <limits.h>
#include <tine.h>

int main(void) {
  int sum = 0;
  int n = tine_int("n");
  while (n > 0) {
    tine_invariant(sum >= 0);
    if (n > INT_MAX - sum)
      break;
    sum = sum + n;
    n = tine_int("n");
  }
  assert(sum >= 0);
  return 0;
}
