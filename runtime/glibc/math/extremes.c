// fmin and fmax, which do not fork. C leaves open which of 0 and -0 they give: glibc's answer
// depends on the type and the processor, and clang's inline code has its own.
#include "engine.h"
#include <math.h>
#include <stdbool.h>

// An optimiser may swap the arguments.
static inline void note_zeros(bool differ_in_sign) {
  if (!__tine_is_symbolic(differ_in_sign) && differ_in_sign)
    __tine_unpredictable("it asks for the lesser or the greater of 0 and -0");
}

// Of equal numbers, this gives the second if `second_wins`.
#define DEFINE(type, name, beats, second_wins)                                         \
  type name(type x, type y) {                                                          \
    if (!__tine_is_symbolic(x == y) && x == y)                                         \
      note_zeros(!__builtin_signbit(x) != !__builtin_signbit(y));                      \
    return ((y beats x) | ((x != x) & (y == y)) | ((second_wins) & (x == y))) ? y : x; \
  }

enum { USES_SSE = __SIZEOF_LONG__ == 8 };

DEFINE(float, fminf, <, USES_SSE)
DEFINE(float, fmaxf, >, USES_SSE)
DEFINE(double, fmin, <, USES_SSE)
DEFINE(double, fmax, >, USES_SSE)
DEFINE(long double, fminl, <, false)
DEFINE(long double, fmaxl, >, true)

// What llvm.minnum and llvm.maxnum become.
DEFINE(float, __tine_minnumf, <, false)
DEFINE(float, __tine_maxnumf, >, false)
DEFINE(double, __tine_minnum, <, false)
DEFINE(double, __tine_maxnum, >, false)
weak_alias(fminl, __tine_minnuml);
weak_alias(fmaxl, __tine_maxnuml);
