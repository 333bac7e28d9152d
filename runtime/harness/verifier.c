// What a task of Test-Comp calls, as the engine runs it. src/frontends/llvm/task.c sends calls to
// the functions whose names start with __tine.
#include "engine.h"
#include "unused.h"

#include <signal.h>
#include <string.h>

enum { SIGNALLED = 128 }; // a shell's status for death by a signal is this plus its number

static inline void input(void *address, size_t size, const char *name) {
  __tine_make_symbolic(address, size, name);
}

static inline void assume(int condition) { __tine_assume(condition); }

#include "harness/verifier_inputs.h"

// Its frame is how a finding is known to be the task's error.
__attribute__((noinline)) _Noreturn void __tine_reach_error(void) {
  __tine_fail("assertion", "reach_error() is never called");
}

_Noreturn void reach_error(void) { __tine_reach_error(); }

_Noreturn void __VERIFIER_error(void) { __tine_reach_error(); }

_Noreturn void __tine_task_abort(void) { __tine_exit(SIGNALLED + SIGABRT, 0); }

// An optimiser may have inlined reach_error, and left only its assertion.
_Noreturn void __tine_task_assert_fail(UNUSED const char *expression, UNUSED const char *file,
                                       UNUSED int line, const char *function) {
  if (function && strstr(function, "reach_error"))
    __tine_reach_error();
  __tine_task_abort();
}
