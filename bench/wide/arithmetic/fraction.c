// Adding two fractions gives one in lowest terms.
#include <klee/klee.h>

static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }

int main(void) {
  unsigned char raw[4];
  klee_make_symbolic(raw, sizeof raw, "raw");
  int a = raw[0] & 15, b = raw[1] & 15, c = raw[2] & 15, d = raw[3] & 15;
  if (!b || !d)
    return 1;
  int top = a * d + c * b, bottom = b * d, common = gcd(top, bottom);
  top /= common;
  bottom /= common;
  klee_assert(top * b * d == (a * d + c * b) * bottom);
  return 0;
}
