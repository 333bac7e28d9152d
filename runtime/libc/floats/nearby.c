// The functions that round to an integer and raise no exception for it.
#include "libc/floats/environment.h"
#include <math.h>

#define DEFINE_FOR(type, suffix)                           \
  type nearbyint##suffix(type x) {                         \
    struct float_environment before = __float_environment; \
    type rounded = rint##suffix(x);                        \
    __float_environment = before;                          \
    return rounded;                                        \
  }                                                        \
  type roundeven##suffix(type x) {                         \
    struct float_environment before = __float_environment; \
    __float_environment = (struct float_environment){0};   \
    type rounded = rint##suffix(x);                        \
    __float_environment = before;                          \
    return rounded;                                        \
  }

DEFINE_FOR(float, f)
DEFINE_FOR(double, )
DEFINE_FOR(long double, l)
