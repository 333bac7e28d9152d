// Naming the thread by its number does not make a path depend on its process id.
#include <pthread_impl.h>
#include <signal.h>

int raise(int number) { return (int)syscall(SYS_tkill, __pthread_self()->tid, number); }
