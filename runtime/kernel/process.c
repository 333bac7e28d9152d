// The process's identity, and its end when libc's exit() is bypassed.
#include "engine.h"
#include "kernel/calls.h"

long __kernel_getpid(void) {
  __tine_unpredictable("it reads its process id");
  return KERNEL_PROCESS_ID;
}

void __kernel_exit(int status) { __tine_exit(status, 0); }
