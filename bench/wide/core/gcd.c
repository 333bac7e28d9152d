// Euclid on two 10-bit numbers; the result must divide both.
#include <klee/klee.h>
int main(void) {
  unsigned x, y;
  klee_make_symbolic(&x, sizeof x, "x");
  klee_make_symbolic(&y, sizeof y, "y");
  if (x - 1 >= 1023 || y - 1 >= 1023)
    return 0;
  unsigned a = x, b = y;
  while (b) {
    unsigned t = a % b;
    a = b;
    b = t;
  }
  if (x % a || y % a)
    klee_abort();
  return 0;
}
