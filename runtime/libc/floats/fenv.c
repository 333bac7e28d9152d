// The functions of <fenv.h> that change the rounding or read the flags. Linking this file makes all
// of a program's floating-point operations use the environment. musl is compiled as if it had none,
// so the types and constants here are glibc's own, for x86.
#include "engine.h"
#include "kernel/engine_calls.h"
#include "libc/floats/environment.h"
#include "unused.h"

unsigned __x86_mxcsr(void);
void __x86_set_mxcsr(unsigned word);
unsigned __x86_control_word(void);
void __x86_set_control_word(unsigned word);
int feclearexcept(int exceptions);

enum { ALL_EXCEPTIONS = 0x3d, ALL_FLAGS = 0x3f, ROUNDING_SHIFT = 10, ROUNDING = 3 };
enum { USUAL_CONTROL_WORD = 0x37f, USUAL_MXCSR = 0x1f80 };
#define DEFAULT ((const void *)-1)

// On i386 glibc keeps MXCSR in a word that the processor has another use for.
typedef struct {
  uint32_t control, status, tags;
#if __SIZEOF_POINTER__ == 8
  uint32_t unused[4], mxcsr;
#else
  uint32_t mxcsr, unused[3];
#endif
} fenv_t;

typedef struct {
  uint32_t control, mxcsr;
} femode_t;

void __float_environment_is_used(void) {}

static void require_x86(void) {
  if (__tine_program.is_foreign)
    __tine_unsupported("rounding modes and exception flags on this processor");
}

int fesetround(int mode) {
  if (mode)
    require_x86();
  mode = (int)__tine_split((unsigned)mode & ~(ROUNDING << ROUNDING_SHIFT) ? 1 : (unsigned)mode);
  if (mode == 1)
    return 1;
  for (uint8_t *at = __float_environment.modes; at < __float_environment.modes + UNIT_COUNT; at++)
    *at = (uint8_t)((*at & ~ROUNDING) | mode >> ROUNDING_SHIFT);
  return 0;
}

// LLVM counts from towards zero, through nearest and up, to down.
void __tine_llvm_set_rounding(int mode) {
  fesetround((0x63 >> 2 * (mode & 3) & 3) << ROUNDING_SHIFT);
}

int fetestexcept(int exceptions) {
  require_x86();
  return (__float_environment.flags[UNIT_SSE] | __float_environment.flags[UNIT_X87]) & exceptions &
         ALL_EXCEPTIONS;
}

int feraiseexcept(int exceptions) {
  __float_environment.flags[UNIT_SSE] |= exceptions & ALL_EXCEPTIONS;
  return 0;
}

int fesetexcept(int exceptions) { return feraiseexcept(exceptions); }

int fegetexceptflag(uint16_t *saved, int exceptions) {
  *saved = (uint16_t)fetestexcept(exceptions);
  return 0;
}

int fetestexceptflag(const uint16_t *saved, int exceptions) {
  return *saved & exceptions & ALL_EXCEPTIONS;
}

int fesetexceptflag(const uint16_t *saved, int exceptions) {
  feclearexcept(exceptions & ALL_EXCEPTIONS);
  return feraiseexcept(*saved & exceptions);
}

int fegetenv(fenv_t *saved) {
  require_x86();
  *saved = (fenv_t){.control = __x86_control_word(),
                    .status = __float_environment.flags[UNIT_X87],
                    .tags = 0xffff,
                    .mxcsr = __x86_mxcsr()};
  return 0;
}

int fesetenv(const fenv_t *saved) {
  __x86_set_control_word(saved == DEFAULT ? USUAL_CONTROL_WORD : saved->control);
  __x86_set_mxcsr(saved == DEFAULT ? USUAL_MXCSR : saved->mxcsr);
  __float_environment.flags[UNIT_X87] = saved == DEFAULT ? 0 : saved->status & ALL_FLAGS;
  return 0;
}

int feholdexcept(fenv_t *saved) {
  fegetenv(saved);
  return feclearexcept(ALL_FLAGS);
}

int feupdateenv(const fenv_t *saved) {
  int raised = fetestexcept(ALL_EXCEPTIONS);
  fesetenv(saved);
  return feraiseexcept(raised);
}

int fegetmode(femode_t *saved) {
  *saved = (femode_t){__x86_control_word(), __x86_mxcsr()};
  return 0;
}

int fesetmode(const femode_t *saved) {
  __x86_set_control_word(saved == DEFAULT ? USUAL_CONTROL_WORD : saved->control);
  __x86_set_mxcsr(((saved == DEFAULT ? USUAL_MXCSR : saved->mxcsr) & ~ALL_FLAGS) |
                  __float_environment.flags[UNIT_SSE]);
  return 0;
}

// No exception traps.
int fegetexcept(void) { return 0; }
int fedisableexcept(UNUSED int exceptions) { return 0; }

int feenableexcept(int exceptions) {
  if (exceptions & ALL_EXCEPTIONS)
    __tine_unsupported("floating-point exceptions that trap");
  return 0;
}
