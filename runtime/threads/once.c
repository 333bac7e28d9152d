// pthread_once. Those who come after the routine has run only read, so they commute.
#include "threads/thread.h"

#pragma weak __thread_unwind

enum { RUNNING = 1, DONE = 2 };

static void leave(pthread_once_t *control, int state) {
  __tine_step(control, sizeof *control, STEP_WRITES | STEP_RELEASES, 0);
  *control = state;
  let_others_run();
}

// If the thread is cancelled in it, the next to come runs the routine again.
__attribute__((noinline)) static void run_cancellably(pthread_once_t *control,
                                                      void (*routine)(void)) {
  void *cleanup[16];
  if (save_context(cleanup)) {
    leave(control, 0);
    __thread_unwind();
  }
  __pthread_register_cancel(cleanup);
  routine();
  __pthread_unregister_cancel(cleanup);
}

int pthread_once(pthread_once_t *control, void (*routine)(void)) {
  __tine_step(control, sizeof *control, STEP_ACQUIRES | WAIT_ONCE, RUNNING);
  if (*control == DONE)
    return 0;
  __tine_step(control, sizeof *control, STEP_WRITES | STEP_ACQUIRES | WAIT_ONCE, RUNNING);
  if (*control == DONE)
    return 0;
  *control = RUNNING;
  if (__thread_end_cancelled)
    run_cancellably(control, routine);
  else
    routine();
  leave(control, DONE);
  return 0;
}
