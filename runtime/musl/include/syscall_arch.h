// musl's system calls are calls to the guest kernel.
#pragma once
#include "kernel/calls.h"

#if __SIZEOF_LONG__ == 8
#define __SYSCALL_LL_E(value) (value)
#else
#define __SYSCALL_LL_E(value) (long)(value), (long)((long long)(value) >> 32)
#endif
#define __SYSCALL_LL_O(value) __SYSCALL_LL_E(value)

#define SYSTEM_CALL __attribute__((always_inline)) static inline long

SYSTEM_CALL __syscall0(long number) { return __kernel_call(number, 0, 0, 0); }
SYSTEM_CALL __syscall1(long number, long a) { return __kernel_call(number, a, 0, 0); }
SYSTEM_CALL __syscall2(long number, long a, long b) { return __kernel_call(number, a, b, 0); }
SYSTEM_CALL __syscall3(long number, long a, long b, long c) {
  return __kernel_call(number, a, b, c);
}
// The kernel has no call yet that reads a fourth argument.
SYSTEM_CALL __syscall4(long number, long a, long b, long c, long d) {
  return __kernel_call(number, a, b, c);
}
SYSTEM_CALL __syscall5(long number, long a, long b, long c, long d, long e) {
  return __kernel_call(number, a, b, c);
}
SYSTEM_CALL __syscall6(long number, long a, long b, long c, long d, long e, long f) {
  return __kernel_call(number, a, b, c);
}
// A cancellation point. No thread is ever cancelled.
SYSTEM_CALL __syscall_cp(long number, long a, long b, long c, long d, long e, long f) {
  return __kernel_call(number, a, b, c);
}
