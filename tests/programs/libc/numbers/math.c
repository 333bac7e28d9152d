// Exact functions give glibc's bits, others come close, and errors set errno.
// variants: -O0 | -O2 | -m32
#define _GNU_SOURCE
#include <complex.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>

static void exact(double x) {
  printf("%a %a %a %a %a %a", floor(x), ceil(x), trunc(x), round(x), rint(x), nearbyint(x));
  printf(" %a %a %a %a", sqrt(fabs(x)), fmod(x, 0.75), copysign(2, x), ldexp(x, 3));
  printf(" %a %a %a", fmin(x, 1), fmax(x, 1), fma(x, x, 0.125));
  printf(" %a %a", floorf((float)x), fmaf((float)x, 0.1F, 1));
  printf(" %d %d %d\n", fpclassify(x), isinf(x), (finite)(x));
}

static void error_of(double (*volatile function)(double), double x) {
  errno = 0;
  double result = function(x);
  printf("%d %d\n", fpclassify(result), errno);
}

static void show_complex(double complex z) { printf("%.12g %.12g\n", creal(z), cimag(z)); }

int main(void) {
  static const volatile double samples[] = {-0.0, 0.5, -1.5, 2.5, 1234.5678, 1e17};
  for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
    exact(samples[i]);
  volatile double x = 0.7;
  printf("%.12g %.12g %.12g %.12g %.12g %.12g\n", sin(x), cos(x), exp(x), log(x), pow(x, 2.5),
         atan2(x, 2));
  // Rounded twice, this sum would land on the wrong side of a tie.
  volatile float nearly_one = 1 + 0x1p-12F;
  printf("%a\n", fmaf(nearly_one, nearly_one, 0x1p-80F));
  printf("%.18Lg %ld %a\n", sqrtl(x), lround(x), __builtin_powi(x, (int)samples[3] + 3));
  error_of(sqrt, -1);
  error_of(log, 0);
  error_of(log, -1);
  error_of(exp, 1000);
  error_of(exp, -1000);

  volatile double complex z = __builtin_complex(3.0, 4.0),
                          infinite = __builtin_complex(HUGE_VAL, (double)NAN);
  show_complex(z * z);
  show_complex(z / (z + 1));
  show_complex(z * infinite);
  show_complex(z / infinite);
  show_complex(csqrt(z) + cabs(z));
  return 0;
}
