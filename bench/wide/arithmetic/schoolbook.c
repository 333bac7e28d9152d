// Multiplies two numbers of two small limbs.
#include <klee/klee.h>

int main(void) {
  unsigned char a[2], b[2], product[4] = {0};
  klee_make_symbolic(a, sizeof a, "a");
  klee_make_symbolic(b, sizeof b, "b");
  for (int i = 0; i < 2; i++) {
    unsigned carry = 0;
    for (int j = 0; j < 2; j++) {
      carry += product[i + j] + a[i] * b[j];
      product[i + j] = carry;
      carry >>= 8;
    }
    product[i + 2] = carry;
  }
  unsigned whole = 0;
  for (int i = 3; i >= 0; i--)
    whole = whole << 8 | product[i];
  klee_assert(whole == (a[0] + 256u * a[1]) * (b[0] + 256u * b[1]));
  return 0;
}
