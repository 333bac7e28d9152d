// Square-and-multiply agrees with repeated multiplication modulo a prime.
#include <klee/klee.h>

enum { PRIME = 251, EXPONENTS = 12 };

int main(void) {
  unsigned char base, exponent;
  klee_make_symbolic(&base, 1, "base");
  klee_make_symbolic(&exponent, 1, "exponent");
  if (exponent >= EXPONENTS)
    return 1;
  unsigned fast = 1, slow = 1, square = base;
  for (unsigned rest = exponent; rest; rest >>= 1) {
    if (rest & 1)
      fast = fast * square % PRIME;
    square = square * square % PRIME;
  }
  for (unsigned i = 0; i < exponent; i++)
    slow = slow * base % PRIME;
  klee_assert(fast == slow);
  return 0;
}
