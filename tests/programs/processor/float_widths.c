// _Float16 and __float128 compute as they do natively, on numbers and on inputs.
#include <stdio.h>
#include <tine.h>

static void show(__float128 number) {
  unsigned __int128 bits = __builtin_bit_cast(unsigned __int128, number);
  printf("%016lx%016lx\n", (unsigned long)(bits >> 64), (unsigned long)bits);
}

int main(void) {
  int count = tine_range(-40, 40, "count");
  _Float16 half = (_Float16)count / 7;
  __float128 quadruple = (__float128)count / 7;
  tine_assert((long)(quadruple * 7 + (count < 0 ? -0.5 : 0.5)) == count);
  if (half * half > 9)
    show(half * 30000);
  else if (quadruple < half)
    show(quadruple * quadruple - half);
  else
    show((_Float16)(quadruple + 1e-6) + (__float128)(long double)quadruple);
  show(__builtin_floorf16(half) + __builtin_elementwise_sqrt(__builtin_fabsf16(half)));
  return (signed char)(half * 25); // finding: float-cast-overflow
}
