// The fused multiplications of FMA.
#include <math.h>

// The first NaN among the operands comes out as it is, but quiet.
enum { NEGATES_ADDEND = 1, NEGATES_PRODUCT = 2 };
#define FUSED(bits, type, function)                                                        \
  type __x86_fused_##bits(type a, type b, type c, unsigned signs) {                        \
    if (isnan(a) | isnan(b) | isnan(c))                                                    \
      return isnan(a) ? a + a : isnan(b) ? b + b : c + c;                                  \
    return function(signs & NEGATES_PRODUCT ? -a : a, b, signs & NEGATES_ADDEND ? -c : c); \
  }
FUSED(32, float, fmaf)
FUSED(64, double, fma)
