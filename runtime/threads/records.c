// What even a program with one thread needs in order to lock and wait.
#include "threads/thread.h"

static struct thread main_record = {.running = 1};

_Thread_local unsigned __thread_number;
struct thread *__threads[MOST_THREADS] = {&main_record};
