// musl's pow, which reports only results that are far out of range, with errno for the rest too.
#include <errno.h>
#include <math.h>

#define pow musl_pow
static double pow(double x, double y);
#include <src/math/pow.c> // NOLINT(bugprone-suspicious-include)
#undef pow

double pow(double x, double y) {
  double result = musl_pow(x, y);
  if ((result == 0 || isinf(result)) && isfinite(x) && isfinite(y) && x != 0)
    errno = ERANGE;
  return result;
}
