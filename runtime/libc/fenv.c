// The floating-point environment: rounding is always to nearest, and no flags are kept.
#include "engine.h"
#include "unused.h"
#include <fenv.h>

int fegetround(void) { return FE_TONEAREST; }

int __flt_rounds(void) { return 1; }

int fesetround(int mode) {
  if (mode != FE_TONEAREST)
    __tine_unsupported("a rounding mode other than to nearest");
  return 0;
}

int feclearexcept(UNUSED int exceptions) { return 0; }

int fetestexcept(UNUSED int exceptions) {
  __tine_unsupported("reading floating-point exception flags");
}
