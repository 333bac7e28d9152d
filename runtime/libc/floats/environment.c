// The floating-point environment, and the functions that work whether or not operations use it.
// Rounding modes and exceptions have x86's numbers.
#include "libc/floats/environment.h"
#include "engine.h"
#include <stdbool.h>

_Thread_local struct float_environment __float_environment;

__attribute__((weak)) void __float_environment_is_used(void);

enum { ROUNDING = 3, FLUSHES_RESULTS = 4, FLUSHES_OPERANDS = 8, ALL_FLAGS = 0x3f };

int fegetround(void) { return (__float_environment.modes[UNIT_X87] & ROUNDING) << 10; }

// Towards zero is 0 here, and then come nearest, up and down.
int __flt_rounds(void) { return 0x2d >> 2 * (fegetround() >> 10) & 3; }
int __tine_llvm_get_rounding(void) { return __flt_rounds(); }

int feclearexcept(int exceptions) {
  __float_environment.flags[UNIT_SSE] &= ~exceptions;
  __float_environment.flags[UNIT_X87] &= ~exceptions;
  return 0;
}

// The registers of x86

enum {
  USUAL_MXCSR = 0x1f80,
  MXCSR_ROUNDING = 13,
  FLUSH_TO_ZERO = 0x8000,
  DENORMALS_ARE_ZERO = 0x40
};

unsigned __x86_mxcsr(void) {
  unsigned mode = __float_environment.modes[UNIT_SSE];
  return USUAL_MXCSR | (mode & ROUNDING) << MXCSR_ROUNDING | __float_environment.flags[UNIT_SSE] |
         (mode & FLUSHES_RESULTS ? FLUSH_TO_ZERO : 0) |
         (mode & FLUSHES_OPERANDS ? DENORMALS_ARE_ZERO : 0);
}

void __x86_set_mxcsr(unsigned word) {
  if ((word & USUAL_MXCSR) != USUAL_MXCSR)
    __tine_unsupported("floating-point exceptions that trap");
  unsigned mode = (word >> MXCSR_ROUNDING & ROUNDING) |
                  (word & FLUSH_TO_ZERO ? FLUSHES_RESULTS : 0) |
                  (word & DENORMALS_ARE_ZERO ? FLUSHES_OPERANDS : 0);
  if (mode && !__float_environment_is_used)
    __tine_unsupported("changing the SSE control register in machine code");
  __float_environment.modes[UNIT_SSE] = (uint8_t)__tine_split(mode);
  __float_environment.flags[UNIT_SSE] = word & ALL_FLAGS;
}

enum {
  USUAL_CONTROL_WORD = 0x37f,
  X87_ROUNDING = 10,
  PRECISION_AND_MASKS = 0x33f,
  INFINITY_CONTROL = 0x1000
};

unsigned __x86_control_word(void) {
  return (USUAL_CONTROL_WORD ^ __float_environment.x87_changes) |
         (unsigned)__float_environment.modes[UNIT_X87] << X87_ROUNDING;
}

// Where operations do not use the environment, lifted code calls this before each of x87's.
void __x86_require_usual_rounding(void) {
  if (__float_environment.x87_changes & PRECISION_AND_MASKS)
    __tine_unsupported("x87 arithmetic with another precision, or with traps");
  if (__float_environment.modes[UNIT_X87] && !__float_environment_is_used)
    __tine_unsupported("x87 arithmetic with another rounding in machine code");
}

void __x86_set_control_word(unsigned word) {
  __float_environment.x87_changes =
      (word ^ USUAL_CONTROL_WORD) & (PRECISION_AND_MASKS | INFINITY_CONTROL);
  __float_environment.modes[UNIT_X87] = (uint8_t)__tine_split(word >> X87_ROUNDING & ROUNDING);
  if (__float_environment_is_used)
    __x86_require_usual_rounding();
}

// Returns the flags that x87 has raised, and keeps those of `kept`.
unsigned __x86_take_flags(unsigned kept) {
  unsigned flags = __float_environment.flags[UNIT_X87];
  __float_environment.flags[UNIT_X87] = flags & kept;
  return flags;
}
