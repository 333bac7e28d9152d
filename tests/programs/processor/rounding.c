// Each operation rounds as it is told to, and raises what it does natively.
// variants: -O0 | -O2 --cflag=-frounding-math | -m32 --cflag=-msse2 --cflag=-mfpmath=sse
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tine.h>

#define SHOW(expression)                                             \
  do {                                                               \
    feclearexcept(FE_ALL_EXCEPT);                                    \
    volatile __typeof__(expression) result = (expression);           \
    int raised = fetestexcept(FE_ALL_EXCEPT);                        \
    printf("%s %La %x\n", #expression, (long double)result, raised); \
  } while (0)

static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
static volatile double third = 3, zero = 0, large = DBL_MAX, tiny = DBL_MIN, half = -2.5;
static volatile long long odd = (1LL << 60) + 1;

static void operations(void) {
  SHOW(1 / third);
  SHOW(-1 / (float)third);
  SHOW(1.0L / third);
  SHOW(third - third);
  SHOW(large * third);
  SHOW(tiny / third);
  SHOW(third / zero);
  SHOW(fabs(zero / zero));
  SHOW(sqrt(third));
  SHOW((float)(tiny + 0.1));
  SHOW((double)odd);
  SHOW((float)-odd);
  SHOW((int)half);
  SHOW(rint(half));
  SHOW(nearbyint(half));
  SHOW(lrint(half));
  SHOW(floor(half));
  SHOW(round(half));
  SHOW(fma(third, 0.1, tiny));
  SHOW(fmaf((float)third, 0.1F, 1e-30F));
  SHOW(log(zero));
  SHOW(FLT_ROUNDS);
  printf("%.0f %.2e %.1a %.3g %a\n", half, 1 / third, -1 / third, 2 / third, strtod("0.1", NULL));
}

static void saving(void) {
  fenv_t saved;
  fexcept_t flags;
  feclearexcept(FE_ALL_EXCEPT);
  feraiseexcept(FE_DIVBYZERO);
  fegetexceptflag(&flags, FE_ALL_EXCEPT);
  feholdexcept(&saved);
  fesetround(FE_UPWARD);
  volatile double inexact = 1 / third;
  feupdateenv(&saved);
  printf("%a %x %x\n", inexact, fegetround(), fetestexcept(FE_ALL_EXCEPT));
  fesetenv(FE_DFL_ENV);
  fesetexceptflag(&flags, FE_ALL_EXCEPT);
  printf("%x %x %d\n", fegetround(), fetestexcept(FE_ALL_EXCEPT), fesetround(5) != 0);
}

static void hot_loop(void) {
  double sum = 0;
  for (int i = 1; i < 50000; i++)
    sum += third / i;
  printf("%a\n", sum);
}

int main(void) {
  fesetround(modes[tine_range(0, 4, "mode")]);
  operations();
  hot_loop();
  saving();
}
