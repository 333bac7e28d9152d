// The results of exp, log, pow and their kin on bad arguments. Unlike musl's, these set errno.
#include <errno.h>
#include <libm.h>

#define DEFINE_FOR(type, suffix)                                                            \
  type __math_divzero##suffix(uint32_t negative) {                                          \
    errno = ERANGE;                                                                         \
    return negative ? -INFINITY : INFINITY;                                                 \
  }                                                                                         \
  type __math_oflow##suffix(uint32_t negative) { return __math_divzero##suffix(negative); } \
  type __math_uflow##suffix(uint32_t negative) {                                            \
    errno = ERANGE;                                                                         \
    return negative ? -0.0F : 0.0F;                                                         \
  }                                                                                         \
  type __math_invalid##suffix(type x) {                                                     \
    errno = x == x ? EDOM : errno;                                                          \
    return (x - x) / (x - x);                                                               \
  }

DEFINE_FOR(float, f)
DEFINE_FOR(double, )
