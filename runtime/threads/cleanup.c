// What <pthread.h> makes of pthread_cleanup_push and pthread_cleanup_pop, in glibc and in musl.
#include "threads/thread.h"

void __pthread_register_cancel(void *buffer) {
  *cleanup_link(buffer) = this_thread()->cleanup;
  this_thread()->cleanup = buffer;
}

void __pthread_unregister_cancel(void *buffer) { this_thread()->cleanup = *cleanup_link(buffer); }

_Noreturn void __pthread_unwind_next(UNUSED void *buffer) { __thread_unwind(); }

// pthread_cleanup_push_defer_np keeps the type of cancellation after our link.
void __pthread_register_cancel_defer(void *buffer) {
  pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, (int *)(cleanup_link(buffer) + 1));
  __pthread_register_cancel(buffer);
}

void __pthread_unregister_cancel_restore(void *buffer) {
  __pthread_unregister_cancel(buffer);
  pthread_setcanceltype(*(int *)(cleanup_link(buffer) + 1), NULL);
}

// In C with -fexceptions, a handler is the cleanup of a variable of this type.
struct cleanup_frame {
  void (*function)(void *);
  void *argument;
  int runs;
};

void __pthread_cleanup_routine(const struct cleanup_frame *frame) {
  if (frame->runs)
    frame->function(frame->argument);
}

// musl's own functions use these. No thread ends inside one of them, so they need no list.
void _pthread_cleanup_push(struct __ptcb *handler, void (*function)(void *), void *argument) {
  *handler = (struct __ptcb){.__f = function, .__x = argument};
}

void _pthread_cleanup_pop(struct __ptcb *handler, int runs) {
  if (runs)
    handler->__f(handler->__x);
}
