// Complex multiplication and division as C's Annex G defines them, which clang leaves to helpers:
// where the plain formula gives NaN, an infinite operand still makes an infinite or zero result.
#include <math.h>

#define DEFINE_FOR(type, suffix, multiply, divide)                                              \
  /* An infinity becomes 1 and anything else 0, with the same sign. */                          \
  static type direction##suffix(type x) { return copysign##suffix(isinf(x) ? 1 : 0, x); }       \
                                                                                                \
  static void tame##suffix(type *real, type *imaginary) {                                       \
    if (isinf(*real) || isinf(*imaginary)) {                                                    \
      *real = direction##suffix(*real);                                                         \
      *imaginary = direction##suffix(*imaginary);                                               \
    }                                                                                           \
    *real = isnan(*real) ? copysign##suffix(0, *real) : *real;                                  \
    *imaginary = isnan(*imaginary) ? copysign##suffix(0, *imaginary) : *imaginary;              \
  }                                                                                             \
                                                                                                \
  _Complex type multiply(type a, type b, type c, type d) {                                      \
    type x = a * c - b * d;                                                                     \
    type y = a * d + b * c;                                                                     \
    if (isnan(x) && isnan(y) &&                                                                 \
        (isinf(a) || isinf(b) || isinf(c) || isinf(d) || isinf(a * c) || isinf(b * d) ||        \
         isinf(a * d) || isinf(b * c))) {                                                       \
      tame##suffix(&a, &b);                                                                     \
      tame##suffix(&c, &d);                                                                     \
      x = INFINITY * (a * c - b * d);                                                           \
      y = INFINITY * (a * d + b * c);                                                           \
    }                                                                                           \
    return __builtin_complex(x, y);                                                             \
  }                                                                                             \
                                                                                                \
  /* Smith's method, as in libgcc, which native builds link: no square can overflow. */         \
  static _Complex type quotient##suffix(type a, type b, type c, type d) {                       \
    if (fabs##suffix(c) < fabs##suffix(d)) {                                                    \
      type ratio = c / d;                                                                       \
      type scale = c * ratio + d;                                                               \
      return __builtin_complex((a * ratio + b) / scale, (b * ratio - a) / scale);               \
    }                                                                                           \
    type ratio = d / c;                                                                         \
    type scale = d * ratio + c;                                                                 \
    return __builtin_complex((b * ratio + a) / scale, (b - a * ratio) / scale);                 \
  }                                                                                             \
                                                                                                \
  _Complex type divide(type a, type b, type c, type d) {                                        \
    _Complex type z = quotient##suffix(a, b, c, d);                                             \
    if (!isnan(__real__ z) || !isnan(__imag__ z))                                               \
      return z;                                                                                 \
    type scale = INFINITY;                                                                      \
    if (c == 0 && d == 0 && (!isnan(a) || !isnan(b)))                                           \
      return __builtin_complex(copysign##suffix(scale, c) * a, copysign##suffix(scale, c) * b); \
    if ((isinf(a) || isinf(b)) && isfinite(c) && isfinite(d)) {                                 \
      tame##suffix(&a, &b);                                                                     \
    } else if ((isinf(c) || isinf(d)) && isfinite(a) && isfinite(b)) {                          \
      tame##suffix(&c, &d);                                                                     \
      scale = 0;                                                                                \
    } else {                                                                                    \
      return z;                                                                                 \
    }                                                                                           \
    return __builtin_complex(scale * (a * c + b * d), scale * (b * c - a * d));                 \
  }

DEFINE_FOR(float, f, __mulsc3, __divsc3)
DEFINE_FOR(double, , __muldc3, __divdc3)
DEFINE_FOR(long double, l, __mulxc3, __divxc3)
