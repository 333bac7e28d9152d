// Printing a symbolic floating-point number to a standard stream does not fork.
// variants: -O0 | -m32
// paths: 8
#include <math.h>
#include <stdio.h>
#include <tine.h>

static double pick(double x) {
  if (isnan(x) || isinf(x))
    return x;
  if (x < -1e200)
    return x;
  if (x > 0 && x < 1e-310)
    return x;
  return x > 0.00012 && x < 0.00013 ? x : 99999.95 + x * 0;
}

int main(void) {
  double x;
  tine_make_symbolic(&x, sizeof x, "x");
  x = pick(x);
  int length = printf("%f|%+12.3e|%-14g|%#.5G|%a|%020.1LA|", x, x, x, x, x, (long double)x);
  fprintf(stderr, "%.2f %Lg\n", x, (long double)x);
  printf("%d\n", length);
  return length < 0;
}
