// musl's sigaction, for glibc's range of signals.
#include "glibc/signals/signal_numbers.h"
#include "unused.h"
#include <pthread_impl.h>

#pragma push_macro("weak_alias")
#undef weak_alias
#define weak_alias(old, new)
#define __sigaction musl_sigaction
UNUSED static int __sigaction(int number, const struct sigaction *action, struct sigaction *old);
#include <src/signal/sigaction.c> // NOLINT(bugprone-suspicious-include)
#undef __sigaction
#pragma pop_macro("weak_alias")

int __sigaction(int number, const struct sigaction *restrict action,
                struct sigaction *restrict old) {
  return is_public_signal(number) ? __libc_sigaction(number, action, old)
                                  : (int)__syscall_ret(-EINVAL);
}
weak_alias(__sigaction, sigaction);
