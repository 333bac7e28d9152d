// musl's system calls are calls to the guest kernel.
#pragma once
#include "kernel/calls.h"

#if __SIZEOF_LONG__ == 8
#define __SYSCALL_LL_E(value) (value)
#else
#define __SYSCALL_LL_E(value) (long)(value), (long)((long long)(value) >> 32)
#endif
#define __SYSCALL_LL_O(value) __SYSCALL_LL_E(value)

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

ALWAYS_INLINE long __syscall6(long number, long a, long b, long c, long d, long e, long f) {
  return __kernel_call(number, a, b, c, d, e, f);
}
ALWAYS_INLINE long __syscall5(long number, long a, long b, long c, long d, long e) {
  return __kernel_call(number, a, b, c, d, e, 0);
}
ALWAYS_INLINE long __syscall4(long number, long a, long b, long c, long d) {
  return __kernel_call(number, a, b, c, d, 0, 0);
}
ALWAYS_INLINE long __syscall3(long number, long a, long b, long c) {
  return __kernel_call(number, a, b, c, 0, 0, 0);
}
ALWAYS_INLINE long __syscall2(long number, long a, long b) {
  return __kernel_call(number, a, b, 0, 0, 0, 0);
}
ALWAYS_INLINE long __syscall1(long number, long a) {
  return __kernel_call(number, a, 0, 0, 0, 0, 0);
}
ALWAYS_INLINE long __syscall0(long number) { return __kernel_call(number, 0, 0, 0, 0, 0, 0); }
// A cancellation point. These two are there only if the program links pthread_cancel.
__attribute__((__weak__)) int __thread_enter_point(void);
__attribute__((__weak__)) void __thread_leave_point(int outer, long result);

#define CANCELLATION_POINT(call)                                    \
  __extension__({                                                   \
    int outer_ = __thread_enter_point ? __thread_enter_point() : 0; \
    long result_ = (call);                                          \
    if (__thread_leave_point)                                       \
      __thread_leave_point(outer_, result_);                        \
    result_;                                                        \
  })

ALWAYS_INLINE long __syscall_cp(long number, long a, long b, long c, long d, long e, long f) {
  return CANCELLATION_POINT(__kernel_call(number, a, b, c, d, e, f));
}

#undef ALWAYS_INLINE
