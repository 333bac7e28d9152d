// musl's mathematical functions, with glibc's errno and its signs of NaN. musl/wrapped.txt gives
// musl's own the prefix "__musl_". The wrapping adds no fork.
#include "engine.h"
#include <errno.h>
#include <math.h>
#include <stdbool.h>

// Results are close, but only exact functions are certain to give glibc's bits.
static void note_inexact(void) {
  __tine_unpredictable("it calls a mathematical function whose last bit is not specified");
}

// The sign of the NaN that an argument outside the domain gives.
enum nan { POSITIVE = 1, NEGATIVE = -1 };

#define IS_NAN __builtin_isnan
#define IS_INFINITE __builtin_isinf
#define IS_FINITE __builtin_isfinite

// Defines `name`. Its errors are a NaN from other numbers, an infinity from finite ones, and
// `underflows`, which may look at `result`. A function of one argument names it as both.
#define WRAP_OTHER(type, name, function, parameters, arguments, x, y, nan, underflows, before) \
  type name parameters {                                                                       \
    before;                                                                                    \
    type result = function arguments;                                                          \
    bool is_ordinary = IS_FINITE(result) & !(underflows);                                      \
    if (!__tine_is_symbolic(is_ordinary) && is_ordinary)                                       \
      return result;                                                                           \
    bool is_invalid = IS_NAN(result) & !IS_NAN(x) & !IS_NAN(y);                                \
    bool out_of_range = (IS_INFINITE(result) | (underflows)) & IS_FINITE(x) & IS_FINITE(y);    \
    errno = is_invalid ? EDOM : out_of_range ? ERANGE : errno;                                 \
    return is_invalid ? (type)__builtin_copysignf(NAN, nan) : result;                          \
  }

#define WRAP(type, name, parameters, ...) \
  type __musl_##name parameters;          \
  WRAP_OTHER(type, name, __musl_##name, parameters, __VA_ARGS__)

#define UNARY(type, name, nan, underflows) \
  WRAP(type, name, (type x), (x), x, x, nan, underflows, note_inexact())
#define BINARY(type, name, underflows, before) \
  WRAP(type, name, (type x, type y), (x, y), x, y, NEGATIVE, underflows, before)
#define SCALING(type, name, exponent_type) \
  WRAP(type, name, (type x, exponent_type n), (x, n), x, x, NEGATIVE, (result == 0) & (x != 0), )
#define STEPPING(type, name, target_type)                                        \
  WRAP(type, name, (type x, target_type y), (x, y), x, y != y ? y : 0, NEGATIVE, \
       !__builtin_isnormal(result) & (x != 0) & (x != y), )

#define DEFINE_FOR(type, suffix, log_nan)                                                     \
  UNARY(type, sin##suffix, NEGATIVE, false)                                                   \
  UNARY(type, cos##suffix, NEGATIVE, false)                                                   \
  UNARY(type, tan##suffix, NEGATIVE, false)                                                   \
  UNARY(type, asin##suffix, POSITIVE, false)                                                  \
  UNARY(type, acos##suffix, POSITIVE, false)                                                  \
  UNARY(type, atan##suffix, NEGATIVE, false)                                                  \
  UNARY(type, sinh##suffix, NEGATIVE, false)                                                  \
  UNARY(type, cosh##suffix, NEGATIVE, false)                                                  \
  UNARY(type, tanh##suffix, NEGATIVE, false)                                                  \
  UNARY(type, asinh##suffix, NEGATIVE, false)                                                 \
  UNARY(type, atanh##suffix, NEGATIVE, false)                                                 \
  UNARY(type, exp##suffix, NEGATIVE, result == 0)                                             \
  UNARY(type, exp2##suffix, NEGATIVE, result == 0)                                            \
  UNARY(type, exp10##suffix, NEGATIVE, result == 0)                                           \
  UNARY(type, expm1##suffix, NEGATIVE, false)                                                 \
  UNARY(type, log##suffix, log_nan, false)                                                    \
  UNARY(type, log2##suffix, log_nan, false)                                                   \
  UNARY(type, log10##suffix, POSITIVE, false)                                                 \
  UNARY(type, log1p##suffix, NEGATIVE, false)                                                 \
  UNARY(type, cbrt##suffix, NEGATIVE, false)                                                  \
  UNARY(type, erf##suffix, NEGATIVE, false)                                                   \
  UNARY(type, erfc##suffix, NEGATIVE, result == 0)                                            \
  UNARY(type, lgamma##suffix, NEGATIVE, false)                                                \
  WRAP(type, lgamma##suffix##_r, (type x, int *sign), (x, sign), x, x, NEGATIVE, false,       \
       note_inexact())                                                                        \
  /* musl's acosh takes some negative numbers for valid. */                                   \
  WRAP(type, acosh##suffix, (type x), (x < 1 ? 0 : x), x, x, NEGATIVE, false, note_inexact()) \
  BINARY(type, atan2##suffix, (result == 0) & (x != 0), note_inexact())                       \
  BINARY(type, hypot##suffix, false, note_inexact())                                          \
  BINARY(type, fmod##suffix, false, )                                                         \
  BINARY(type, remainder##suffix, false, )                                                    \
  BINARY(type, fdim##suffix, false, )                                                         \
  SCALING(type, ldexp##suffix, int)                                                           \
  SCALING(type, scalbn##suffix, int)                                                          \
  SCALING(type, scalbln##suffix, long)                                                        \
  STEPPING(type, nextafter##suffix, type)                                                     \
  STEPPING(type, nexttoward##suffix, long double)                                             \
  weak_alias(remainder##suffix, drem##suffix);                                                \
  weak_alias(exp10##suffix, pow10##suffix);                                                   \
  weak_alias(lgamma##suffix, gamma##suffix);                                                  \
  void __musl_sincos##suffix(type x, type *sine, type *cosine);                               \
  void sincos##suffix(type x, type *sine, type *cosine) {                                     \
    note_inexact();                                                                           \
    errno = IS_INFINITE(x) ? EDOM : errno;                                                    \
    __musl_sincos##suffix(x, sine, cosine);                                                   \
  }                                                                                           \
  type __musl_frexp##suffix(type x, int *exponent);                                           \
  type frexp##suffix(type x, int *exponent) {                                                 \
    *exponent = 0;                                                                            \
    return __musl_frexp##suffix(x, exponent);                                                 \
  }                                                                                           \
  type significand##suffix(type x) { return __musl_scalbn##suffix(x, -ilogb##suffix(x)); }    \
  int __musl_ilogb##suffix(type x);                                                           \
  int ilogb##suffix(type x) {                                                                 \
    errno = ((x == 0) | !IS_FINITE(x)) ? EDOM : errno;                                        \
    return __musl_ilogb##suffix(x);                                                           \
  }

DEFINE_FOR(float, f, NEGATIVE)
DEFINE_FOR(double, , NEGATIVE)
DEFINE_FOR(long double, l, POSITIVE)

BINARY(float, powf, (result == 0) & (x != 0), note_inexact())
BINARY(double, pow, (result == 0) & (x != 0), note_inexact())

// musl's powl loses the sign of a result that is out of range.
long double __musl_powl(long double x, long double y);
static long double signed_powl(long double x, long double y) {
  long double result = __musl_powl(x, y);
  return x < 0 && fabsl(y - floorl(y / 2) * 2) == 1 ? -fabsl(result) : result;
}
WRAP_OTHER(long double, powl, signed_powl, (long double x, long double y), (x, y), x, y, NEGATIVE,
           (result == 0) & (x != 0), note_inexact())

UNARY(float, tgammaf, POSITIVE, result == 0)
UNARY(double, tgamma, POSITIVE, result == 0)

// Between the negative integers the sign alternates, which musl's tgammal gets wrong.
long double __musl_tgammal(long double x);
static long double signed_tgammal(long double x) {
  long double result = __musl_tgammal(x), whole = floorl(x);
  if (!(x < 0))
    return result;
  return x == whole ? NAN : copysignl(result, floorl(whole / 2) * 2 == whole ? 1 : -1);
}
WRAP_OTHER(long double, tgammal, signed_tgammal, (long double x), (x), x, x, POSITIVE, result == 0,
           note_inexact())

#define DEFINE_BESSEL(type, suffix)                                                         \
  UNARY(type, j0##suffix, POSITIVE, false)                                                  \
  UNARY(type, j1##suffix, POSITIVE, (result == 0) & (x != 0))                               \
  UNARY(type, y0##suffix, POSITIVE, false)                                                  \
  UNARY(type, y1##suffix, POSITIVE, false)                                                  \
  WRAP(type, jn##suffix, (int n, type x), (n, x), x, x, POSITIVE, (result == 0) & (x != 0), \
       note_inexact())                                                                      \
  WRAP(type, yn##suffix, (int n, type x), (n, x), x, x, POSITIVE, false, note_inexact())

DEFINE_BESSEL(float, f)
DEFINE_BESSEL(double, )

// musl's adds a zero to the rounded product, which loses the sign of one that has underflowed.
double __musl_fma(double x, double y, double z);
double fma(double x, double y, double z) {
  double result = __musl_fma(x, y, z), product = x * y;
  return ((z == 0) & (x != 0) & (y != 0)) ? product : result;
}
