// The instruction SYSCALL, in inline assembly.
#include "kernel/kernel.h"

long __x86_call_kernel(long number, long a, long b, long c, long d, long e, long f) {
  return __kernel_call((long)__tine_split((uint64_t)number), a, b, c, d, e, f);
}
