// The end of the process, when libc's exit() is bypassed.
#include "engine.h"
#include "kernel/calls.h"

void __kernel_exit(int status) { __tine_exit(status, 0); }
