// Newton's method gives the square root of an integer.
#include <klee/klee.h>

int main(void) {
  unsigned n;
  klee_make_symbolic(&n, sizeof n, "n");
  if (n < 2 || n > 100000)
    return 0;
  unsigned x = n, y = (x + 1) / 2;
  while (y < x) {
    x = y;
    y = (x + n / x) / 2;
  }
  klee_assert(x * x <= n && (x + 1) * (x + 1) > n);
  return 1;
}
