// The guest kernel's system calls. Each returns a result, or a negated errno, as Linux does.
//
// Where the number is a constant, __kernel_call folds to one direct call, so a program links only
// the parts of the kernel that it can reach.
#pragma once
#include <bits/syscall.h>

struct iovec;

// streams.c: descriptors 0, 1 and 2, which behave like pipes.
long __kernel_read(int descriptor);
long __kernel_write(int descriptor, const void *bytes, unsigned long length);
long __kernel_writev(int descriptor, const struct iovec *parts, int count);
long __kernel_seek(int descriptor);
long __kernel_ioctl(int descriptor, unsigned request);
long __kernel_close(int descriptor);

// clock.c. A time is seconds and nanoseconds.
long __kernel_clock_gettime(int clock, long long time[2]);
long __kernel_nanosleep(const long duration[2]);

// process.c
enum { KERNEL_PROCESS_ID = 1000 };
long __kernel_getpid(void);
_Noreturn void __kernel_exit(int status);

// unsupported.c: ends the path, naming the call.
_Noreturn void __kernel_unsupported(long number);

__attribute__((always_inline)) static inline long __kernel_call(long number, long a, long b,
                                                                long c) {
  switch (number) {
  case SYS_read:
  case SYS_readv: return __kernel_read((int)a);
  case SYS_write: return __kernel_write((int)a, (const void *)b, c);
  case SYS_writev: return __kernel_writev((int)a, (const struct iovec *)b, (int)c);
#ifdef SYS__llseek
  case SYS__llseek:
#endif
  case SYS_lseek: return __kernel_seek((int)a);
  case SYS_ioctl: return __kernel_ioctl((int)a, b);
  case SYS_close: return __kernel_close((int)a);
#ifdef SYS_clock_gettime64
  case SYS_clock_gettime64:
#else
  case SYS_clock_gettime:
#endif
    return __kernel_clock_gettime((int)a, (long long *)b);
  case SYS_nanosleep: return __kernel_nanosleep((const long *)a);
  case SYS_sched_yield: return 0;
  case SYS_getpid:
  case SYS_gettid: return __kernel_getpid();
  case SYS_exit:
  case SYS_exit_group: __kernel_exit((int)a);
  default: __kernel_unsupported(number);
  }
}
