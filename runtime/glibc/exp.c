// musl's exp, which reports only results that are far out of range, with errno for the rest too.
#include <errno.h>
#include <math.h>

#define exp musl_exp
static double exp(double x);
#include <src/math/exp.c> // NOLINT(bugprone-suspicious-include)
#undef exp

double exp(double x) {
  double result = musl_exp(x);
  if ((result == 0 || isinf(result)) && isfinite(x))
    errno = ERANGE;
  return result;
}
