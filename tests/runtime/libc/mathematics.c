// <math.h>: exact results bit for bit, other results nearly, and errno.
#include "cases.h"
#include <float.h>
#include <math.h>

static double any_real(void) {
  double size = below(2) ? ldexp(below(1000), between(-12, 2))
                         : ONE_OF(double, 0, 0, 1, 1, 2, 0.5, 2.5, 3, 200, 1e5, 1e-42, 1e-310, 1e30,
                                  DBL_MAX, FLT_MAX, 0x1p-1074, INFINITY, INFINITY, NAN);
  double value = below(3) || isnan(size) ? size : -size;
  printf(" %a", value);
  return value;
}

static void show_exact(long double value) { printf(" %La", value), show_errno(); }

// Decimal digits would take long to make for a large exponent.
static void show_parts(long double value) {
  int exponent;
  double fraction = (double)frexpl(value, &exponent);
  printf(" ~%a*%d", fraction, exponent);
}

// A number after '~' may differ in its last bits, which are all that a subnormal one has.
static void show_close(long double value, long double least) {
  // Whether rounding up to the least float is an underflow depends on those bits too.
  int code = fabsl(value) == 0x1p-149L ? 0 : errno;
  if (isfinite(value) && value != 0)
    show_parts(fabsl(value) < least ? copysignl(least, value) : value);
  else
    printf(" %La", value);
  errno = code, show_errno();
}

// On i386, glibc returns more precision than the type has.
#define ROUNDED(value) ((volatile __typeof(value)){value})

#define EXACT(name, ...)                                     \
  printf(" " #name), show_exact(ROUNDED(name(__VA_ARGS__))), \
      show_exact(ROUNDED(name##f(__VA_ARGS__))), show_exact(name##l(__VA_ARGS__))
#define CLOSE_SHORT(name, ...)                                        \
  printf(" " #name), show_close(ROUNDED(name(__VA_ARGS__)), DBL_MIN), \
      show_close(ROUNDED(name##f(__VA_ARGS__)), FLT_MIN)
#define CLOSE(name, ...) CLOSE_SHORT(name, __VA_ARGS__), show_close(name##l(__VA_ARGS__), LDBL_MIN)

static void rounding_case(void) {
  double x = any_real();
  EXACT(floor, x), EXACT(ceil, x), EXACT(trunc, x), EXACT(round, x), EXACT(rint, x);
  EXACT(nearbyint, x), EXACT(sqrt, x), EXACT(logb, x), EXACT(ilogb, x);
  if (fabs(x) < 1e9)
    EXACT(lrint, x), EXACT(lround, x), EXACT(llround, x);
}

static void scaling_case(void) {
  double x = any_real(), whole;
  int exponent = (int)show_number(ONE_OF(int, 0, 3, -140, 200, -1080, 2000, 20000, -20000));
  EXACT(ldexp, x, exponent), EXACT(scalbn, x, exponent), EXACT(scalbln, x, exponent);
  EXACT(frexp, x, &exponent), show_number(exponent);
  show_exact(modf(x, &whole)), show_exact(whole);
  if (isfinite(x) && x != 0)
    show_exact(significand(x));
}

static void pair_case(void) {
  double x = any_real(), y = any_real();
  EXACT(fmin, x, y), EXACT(fmax, x, y), EXACT(fdim, x, y), EXACT(copysign, x, y);
  EXACT(nextafter, x, y), EXACT(nexttoward, x, y);
}

static void remainder_case(void) {
  double x = any_real(), y = any_real();
  int quotient = 0;
  if (isfinite(x) && fabs(x) > 1e40 * fabs(y) && y != 0)
    return; // this takes a step for each bit of the quotient
  EXACT(fmod, x, y), EXACT(remainder, x, y), EXACT(remquo, x, y, &quotient);
  if (isfinite(x) && fabs(y) > 0)
    show_number(quotient % 8);
}

static void circular_case(void) {
  double x = any_real();
  CLOSE(sin, x), CLOSE(cos, x), CLOSE(tan, x), CLOSE(asin, x), CLOSE(acos, x), CLOSE(atan, x);
}

static void hyperbolic_case(void) {
  double x = any_real();
  CLOSE(sinh, x), CLOSE(cosh, x), CLOSE(tanh, x), CLOSE(asinh, x), CLOSE(acosh, x), CLOSE(atanh, x);
}

static void exponential_case(void) {
  double x = any_real();
  CLOSE(exp, x), CLOSE(exp2, x), CLOSE(exp10, x), CLOSE(expm1, x), CLOSE(cbrt, x);
}

static void logarithm_case(void) {
  double x = any_real();
  CLOSE(log, x), CLOSE(log2, x), CLOSE(log10, x), CLOSE(log1p, x);
}

static void power_case(void) {
  double x = any_real(), y = any_real();
  CLOSE(pow, x, y), CLOSE(hypot, x, y), CLOSE(atan2, x, y);
}

static void special_case(void) {
  double x = any_real();
  CLOSE(erf, x), CLOSE(erfc, x), CLOSE(tgamma, x), CLOSE(lgamma, x);
  if (isfinite(x))
    show_number(signgam);
  if (x == INFINITY || fabs(x) < 0.75)
    CLOSE_SHORT(j0, x), CLOSE_SHORT(j1, x), CLOSE_SHORT(y0, x), CLOSE_SHORT(y1, x);
}

RUN_CASES(CASE(rounding), CASE(scaling), CASE(pair), CASE(remainder), CASE(circular),
          CASE(hyperbolic), CASE(exponential), CASE(logarithm), CASE(power), CASE(special))
