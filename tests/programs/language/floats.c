// Concrete floating point: conversions, comparisons with NaN, and the builtins that become
// intrinsics. variants: -O0 | -O2 | -O2 --cflag=-fno-math-errno
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#define EXERCISE(type, suffix)                                                                  \
  for (int i = 0; i < 9; i++) {                                                                 \
    volatile type a = (type)values[i], b = (type)values[(i + 4) % 9];                           \
    printf("%Lg %Lg %Lg %Lg ", (long double)(a + b), (long double)(a * b),                      \
           (long double)fabs##suffix(a / b), (long double)copysign##suffix(b, -a));             \
    printf("%d%d%d%d%d%d%d ", a < b, a <= b, a == b, a != b, !(a > b), islessgreater(a, b),     \
           isunordered(a, b));                                                                  \
    printf("%d%d%d%d%d%d ", !!isnan(a), isinf(a), !!isfinite(a), !!isnormal(a), !!signbit(a),   \
           fpclassify(a));                                                                      \
    printf("%Lg %Lg %Lg %Lg\n", (long double)floor##suffix(a), (long double)round##suffix(a),   \
           (long double)fmax##suffix(a, b), (long double)sqrt##suffix(fabs##suffix(a)));        \
    if (a > -100 && a < 1e19)                                                                   \
      printf("%d %llu %Lg\n", a < 100 ? (signed char)a : 0, a >= 0 ? (unsigned long long)a : 0, \
             (long double)fmod##suffix(a, 7));                                                  \
  }

int main(void) {
  static const long double values[] = {0, -0.0L, 1.5, -2.5, 1e-40L, 9.9e18L, 3e38L, INFINITY, NAN};
  EXERCISE(float, f)
  EXERCISE(double, )
  EXERCISE(long double, l)
  volatile uint64_t large = UINT64_MAX - 1024;
  volatile __int128 wide = -((__int128)3 << 100);
  printf("%a %a %.0Lf %a\n", (float)large, (double)large, (long double)large, (double)wide);
  volatile _Complex double z = 1.5 + 2.0i;
  printf("%g %g\n", __real__(z * z), __imag__(z / (z + 1)));
  return 0;
}
