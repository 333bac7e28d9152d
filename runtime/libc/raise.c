// The kernel knows one thread, and naming it does not make a path depend on its process id.
#include <signal.h>
#include <syscall.h>

int raise(int number) { return (int)syscall(SYS_tkill, KERNEL_PROCESS_ID, number); }
