// The solver finds the inputs that raise an exception, and proves that there are none.
// variants: -O0 | -O2
#include <assert.h>
#include <fenv.h>
#include <math.h>
#include <tine.h>
#pragma STDC FENV_ACCESS ON

int main(void) {
  float x;
  tine_make_symbolic(&x, sizeof x, "x");
  tine_assume(isgreaterequal(x, 1) & isless(x, 1e30F));
  feclearexcept(FE_ALL_EXCEPT);
  volatile float quarter = x * 0.25F;
  assert(!fetestexcept(FE_ALL_EXCEPT));
  volatile float square = x * x;
  assert(!fetestexcept(FE_OVERFLOW)); // finding: assertion
  fesetround(FE_UPWARD);
  assert(x + 1e-30F > x);
  return square < quarter;
}
