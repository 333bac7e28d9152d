// pthread_once. Those who come after the routine has run only read, so they commute.
#include "threads/thread.h"

enum { RUNNING = 1, DONE = 2 };

int pthread_once(pthread_once_t *control, void (*routine)(void)) {
  __tine_step(control, sizeof *control, STEP_ACQUIRES | WAIT_ONCE, RUNNING);
  if (*control == DONE)
    return 0;
  __tine_step(control, sizeof *control, STEP_WRITES | STEP_ACQUIRES | WAIT_ONCE, RUNNING);
  if (*control == DONE)
    return 0;
  *control = RUNNING;
  routine();
  __tine_step(control, sizeof *control, STEP_WRITES | STEP_RELEASES, 0);
  *control = DONE;
  let_others_run();
  return 0;
}
