// The extended Euclidean algorithm gives Bezout's coefficients.
#include <klee/klee.h>

int main(void) {
  int a, b;
  klee_make_symbolic(&a, sizeof a, "a");
  klee_make_symbolic(&b, sizeof b, "b");
  if (a < 1 || a > 200 || b < 1 || b > 200)
    return 0;
  int r0 = a, r1 = b, s0 = 1, s1 = 0;
  while (r1) {
    int q = r0 / r1, r = r0 - q * r1, s = s0 - q * s1;
    r0 = r1, r1 = r, s0 = s1, s1 = s;
  }
  klee_assert((s0 * a - r0) % b == 0);
  return r0 == 1;
}
