#include "threads/thread.h"

int __thread_time_out(clockid_t clock, const struct timespec *deadline) {
  if (!is_valid_deadline(deadline))
    return EINVAL;
  __tine_step(NULL, 0, STEP_YIELDS, 0);
  int state = 0;
  if (__thread_note_cancel_mode) // this sleep is no cancellation point
    __pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  clock_nanosleep(clock, TIMER_ABSTIME, deadline, NULL);
  if (__thread_note_cancel_mode)
    __pthread_setcancelstate(state, NULL);
  return ETIMEDOUT;
}
