// The instruction SYSCALL, and the calls that only a program with its own libc makes.
#include "kernel/kernel.h"
#include "x86/machine/loaded.h"

enum { SET_FS = 0x1002 };

long __x86_call_kernel(long number, long a, long b, long c, long d, long e, long f);

static void *thread_base;

void *__x86_thread_base(void) { return thread_base; }

// Such a program protects its constants once it has relocated them.
static bool is_own_constants(uintptr_t address, long protection) {
  enum { READ_ONLY = 1 };
  return __x86_loaded.is_static && protection == READ_ONLY &&
         address - __x86_loaded.headers < 1 << 30;
}

long __x86_system_call(long number, long a, long b, long c, long d, long e, long f) {
  switch (number = (long)__tine_split((uint64_t)number)) {
  case __NR_set_tid_address: return KERNEL_PROCESS_ID;
  case __NR_set_robust_list: return 0;
  case __NR_rseq: return -ENOSYS;
  case __NR_arch_prctl:
    thread_base = a == SET_FS ? (void *)b : thread_base;
    return a == SET_FS ? 0 : -EINVAL;
  case __NR_mprotect:
    if (is_own_constants((uintptr_t)a, c))
      return 0;
    break;
  default: break;
  }
  return __x86_call_kernel(number, a, b, c, d, e, f);
}
