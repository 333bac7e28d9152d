// Divides a number of several limbs by one limb, and multiplies it back.
#include <klee/klee.h>

enum { LIMBS = 3 };

int main(void) {
  unsigned char number[LIMBS], quotient[LIMBS], divisor;
  klee_make_symbolic(number, sizeof number, "number");
  klee_make_symbolic(&divisor, sizeof divisor, "divisor");
  if (divisor == 0)
    return 1;
  unsigned rest = 0;
  for (int i = LIMBS - 1; i >= 0; i--) {
    unsigned part = rest << 8 | number[i];
    klee_assert(part / divisor < 256);
    quotient[i] = part / divisor;
    rest = part % divisor;
  }
  for (int i = 0; i < LIMBS; i++) {
    rest += quotient[i] * divisor;
    klee_assert((rest & 255) == number[i]);
    rest >>= 8;
  }
  return rest;
}
