// The timers that send signals: those of alarm and setitimer, and those of timer_create.
#include "kernel/process/timers.h"
#include <limits.h>
#include <sys/time.h>
#include <time.h>

enum { MICROSECOND = 1000, MOST_TIMERS = 32 };

static long change_interval_timer(int which, const long setting[4], long old[4]) {
  KEPT static struct timer timers[] = {
      [ITIMER_REAL] = {.signal = SIGALRM, .code = SI_KERNEL},
      [ITIMER_VIRTUAL] = {.signal = SIGVTALRM, .code = SI_KERNEL, .counts_computation = true},
      [ITIMER_PROF] = {.signal = SIGPROF, .code = SI_KERNEL, .counts_computation = true}};
  if ((unsigned)which > ITIMER_PROF)
    return -EINVAL;
  return timer_change(&timers[__tine_split(which)], false, MICROSECOND, setting, old);
}

SYSTEM_CALL(setitimer) { return change_interval_timer((int)a, (const long *)b, (long *)c); }
SYSTEM_CALL(getitimer) { return change_interval_timer((int)a, NULL, (long *)b); }

static struct timer *created[MOST_TIMERS];

static struct timer *timer_numbered(long number) {
  return (unsigned long)number < MOST_TIMERS ? created[__tine_split(number)] : NULL;
}

static long create_timer(int clock, const struct sigevent *event, int *result) {
  int number = 0, kind = event ? (int)__tine_split(event->sigev_notify) : SIGEV_SIGNAL;
  while (number < MOST_TIMERS && created[number])
    number++;
  if (kind == SIGEV_THREAD || kind == SIGEV_THREAD_ID)
    __tine_unsupported("a timer that starts or signals a thread");
  int signal = !event ? SIGALRM : kind == SIGEV_SIGNAL ? (int)__tine_split(event->sigev_signo) : 0;
  if (!is_clock(clock) || (kind != SIGEV_NONE && (signal < 1 || signal >= _NSIG)))
    return -EINVAL;
  if (number == MOST_TIMERS)
    __tine_unsupported("over 32 timers");
  struct timer *timer = created[number] =
      allocate_shared_as(SHARING_KEPT, sizeof *timer, sizeof(int64_t));
  *timer = (struct timer){.counts_computation =
                              fork_on((clock < 0) | (clock == CLOCK_PROCESS_CPUTIME_ID) |
                                      (clock == CLOCK_THREAD_CPUTIME_ID)),
                          .clock = clock,
                          .signal = signal,
                          .code = SI_TIMER,
                          .value.sival_int = number};
  if (event)
    __tine_copy(&timer->value, &event->sigev_value, sizeof timer->value);
  *result = number;
  return 0;
}

SYSTEM_CALL(timer_create) { return create_timer((int)a, (const struct sigevent *)b, (int *)c); }

SYSTEM_CALL(timer_settime) {
  struct timer *timer = timer_numbered(a);
  return timer && c ? timer_change(timer, b & TIMER_ABSTIME, 1, (const long *)c, (long *)d)
                    : -EINVAL;
}

SYSTEM_CALL(timer_gettime) {
  struct timer *timer = timer_numbered(a);
  return timer ? timer_change(timer, false, 1, NULL, (long *)b) : -EINVAL;
}

SYSTEM_CALL(timer_getoverrun) {
  const struct timer *timer = timer_numbered(a);
  if (!timer)
    return -EINVAL;
  uint64_t overruns = timer->signal && timer->expirations ? timer->expirations - 1 : 0;
  return overruns < INT_MAX ? (long)overruns : INT_MAX;
}

SYSTEM_CALL(timer_delete) {
  struct timer *timer = timer_numbered(a);
  if (!timer)
    return -EINVAL;
  timer_disarm(timer);
  created[__tine_split(a)] = NULL;
  __tine_unmap(timer);
  return 0;
}
