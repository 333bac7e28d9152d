// Sets of signals, and the mask.
#include "glibc/signals/signal_numbers.h"
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <syscall.h>

// The kernel's part of a set.
static uint64_t *bits_of(sigset_t *set) { return (uint64_t *)set; }

static uint64_t bit_of(int number) { return 1ULL << (number - 1); }

int __libc_current_sigrtmin(void) { return FIRST_REAL_TIME; }

int sigfillset(sigset_t *set) {
  *bits_of(set) = ~(bit_of(FIRST_REAL_TIME) - bit_of(FIRST_RESERVED));
  return 0;
}

static int change(sigset_t *set, int number, bool present) {
  if (!is_public_signal(number))
    return (int)__syscall_ret(-EINVAL);
  *bits_of(set) = (*bits_of(set) & ~bit_of(number)) | (present ? bit_of(number) : 0);
  return 0;
}

int sigaddset(sigset_t *set, int number) { return change(set, number, true); }
int sigdelset(sigset_t *set, int number) { return change(set, number, false); }

int pthread_sigmask(int how, const sigset_t *restrict set, sigset_t *restrict old) {
  return (int)-__syscall(SYS_rt_sigprocmask, how, set, old, sizeof(uint64_t));
}
