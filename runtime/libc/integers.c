// abs, div and their kin. The engine checks no arithmetic inside the library, so they check theirs.
#include "engine.h"
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#define DEFINE_FOR(prefix, type, least)                                                    \
  type prefix##abs(type value) {                                                           \
    __tine_check("signed-overflow", value == (least),                                      \
                 #prefix "abs is given the least " #type ", whose negation does not fit"); \
    return value < 0 ? -value : value;                                                     \
  }                                                                                        \
  prefix##div_t prefix##div(type dividend, type divisor) {                                 \
    if ((dividend == (least)) & (divisor == -1))                                           \
      __tine_fail("signed-overflow", #prefix "div divides the least " #type " by -1");     \
    return (prefix##div_t){dividend / divisor, dividend % divisor};                        \
  }

DEFINE_FOR(, int, INT_MIN)
DEFINE_FOR(l, long, LONG_MIN)
DEFINE_FOR(ll, long long, LLONG_MIN)
DEFINE_FOR(imax, intmax_t, INTMAX_MIN)
