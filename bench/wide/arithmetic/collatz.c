// Counts the first steps of Collatz's sequence.
#include <klee/klee.h>

int main(void) {
  unsigned long n;
  int steps = 0;
  klee_make_symbolic(&n, sizeof n, "n");
  klee_assume(n - 1 < 1000000);
  for (; n != 1 && steps < 13; steps++)
    if (n % 2)
      n = 3 * n + 1;
    else
      n /= 2;
  return steps;
}
