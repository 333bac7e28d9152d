// The functions that are single instructions of the engine, and so stay exact on symbolic values.
#include <errno.h>
#include <math.h>

// errno is set by a selection, so that a symbolic argument does not fork.
#define DEFINE_FOR(type, suffix)                                  \
  type sqrt##suffix(type x) {                                     \
    errno = x < 0 ? EDOM : errno;                                 \
    return __builtin_elementwise_sqrt(x);                         \
  }                                                               \
  type fabs##suffix(type x) { return __builtin_fabs##suffix(x); } \
  type copysign##suffix(type x, type sign) { return __builtin_copysign##suffix(x, sign); }

DEFINE_FOR(float, f)
DEFINE_FOR(double, )
DEFINE_FOR(long double, l)
#ifdef __SIZEOF_FLOAT128__
DEFINE_FOR(__float128, f128)
#endif
