// What glibc's <pthread.h> makes of pthread_cleanup_push and pthread_cleanup_pop.
#include "threads/thread.h"

void __pthread_register_cancel(void *buffer) {
  *cleanup_link(buffer) = this_thread()->cleanup;
  this_thread()->cleanup = buffer;
}

void __pthread_unregister_cancel(void *buffer) { this_thread()->cleanup = *cleanup_link(buffer); }

_Noreturn void __pthread_unwind_next(UNUSED void *buffer) { __thread_unwind(); }
