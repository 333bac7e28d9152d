// Multiplication in GF(256) by shifts agrees with tables of logarithms.
#include <klee/klee.h>

static unsigned char multiply(unsigned char a, unsigned char b) {
  unsigned char product = 0;
  for (; b; b >>= 1) {
    if (b & 1)
      product ^= a;
    a = a << 1 ^ (a & 0x80 ? 0x1B : 0);
  }
  return product;
}

int main(void) {
  unsigned char power[255], logarithm[256] = {0}, in[2];
  for (int i = 0, value = 1; i < 255; i++, value = multiply(value, 3)) {
    power[i] = value;
    logarithm[value] = i;
  }
  klee_make_symbolic(in, sizeof in, "in");
  if (!in[0] || !in[1] || in[1] > 31)
    return 1;
  klee_assert(multiply(in[0], in[1]) == power[(logarithm[in[0]] + logarithm[in[1]]) % 255]);
  return 0;
}
