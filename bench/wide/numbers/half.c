// Widening a half-precision float by its bits and narrowing it again loses nothing.
#include <klee/klee.h>
#include <stdint.h>

enum { COUNT = 3 };

static uint32_t widen(uint16_t half) {
  uint32_t sign = (uint32_t)(half >> 15) << 31, fraction = half & 1023;
  int exponent = half >> 10 & 31;
  if (exponent == 31)
    return sign | 0x7f800000 | fraction << 13;
  if (exponent == 0) {
    if (!fraction)
      return sign;
    for (exponent = 1; !(fraction & 1024); exponent--)
      fraction <<= 1;
  }
  return sign | (uint32_t)(exponent + 112) << 23 | (fraction & 1023) << 13;
}

static uint16_t narrow(uint32_t single) {
  uint32_t sign = single >> 31 << 15, fraction = single & 0x7fffff;
  int exponent = (int)(single >> 23 & 255) - 112;
  if (exponent >= 31)
    return sign | 0x7c00 | fraction >> 13;
  if (exponent < -10)
    return sign;
  if (exponent <= 0)
    return sign | (fraction | 0x800000) >> (14 - exponent);
  return sign | exponent << 10 | fraction >> 13;
}

int main(void) {
  uint16_t samples[COUNT];
  klee_make_symbolic(samples, sizeof samples, "samples");
  for (int i = 0; i < COUNT; i++)
    klee_assert(narrow(widen(samples[i])) == samples[i]);
  return 0;
}
