// The ways in which a program declares that it has failed.
#include "engine.h"
#include "unused.h"

_Noreturn void abort(void) { __tine_fail("abort", "abort() was called"); }

_Noreturn void __assert_fail(const char *expression, UNUSED const char *file, UNUSED int line,
                             UNUSED const char *function) {
  __tine_fail("assertion", expression);
}

_Noreturn void __assert(const char *expression, UNUSED const char *file, UNUSED int line) {
  __tine_fail("assertion", expression);
}

// newlib's
_Noreturn void __assert_func(UNUSED const char *file, UNUSED int line, UNUSED const char *function,
                             const char *expression) {
  __tine_fail("assertion", expression);
}

_Noreturn void __assert_perror_fail(UNUSED int code, UNUSED const char *file, UNUSED int line,
                                    UNUSED const char *function) {
  __tine_fail("assertion", "the error code is zero");
}

_Noreturn void __stack_chk_fail(void) {
  __tine_fail("out-of-bounds", "the stack protector found its guard overwritten");
}

_Noreturn void __chk_fail(void) {
  __tine_fail("out-of-bounds", "a fortified call was given too small a buffer");
}
