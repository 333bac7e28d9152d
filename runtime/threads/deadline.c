#include "threads/thread.h"

int __thread_time_out(clockid_t clock, const struct timespec *deadline) {
  if (!is_valid_deadline(deadline))
    return EINVAL;
  __tine_step(NULL, 0, STEP_YIELDS, 0);
  clock_nanosleep(clock, TIMER_ABSTIME, deadline, NULL);
  return ETIMEDOUT;
}
