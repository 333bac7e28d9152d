#include "threads/thread.h"

int __thread_time_out(clockid_t clock, const struct timespec *deadline) {
  if ((unsigned long)deadline->tv_nsec >= 1000000000)
    return EINVAL;
  clock_nanosleep(clock, TIMER_ABSTIME, deadline, NULL);
  return ETIMEDOUT;
}
