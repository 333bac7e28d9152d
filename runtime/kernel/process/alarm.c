// The timer behind alarm and setitimer. It rings when the program waits or reads the clock.
#include "kernel/process/signals.h"
#include <sys/time.h>

enum { MICROSECOND = 1000 };

static struct moment interval;

static bool is_zero(struct moment duration) { return !duration.seconds & !duration.nanoseconds; }

static enum delivery ring(void) {
  if (is_zero(interval))
    system_clock.ring = NULL;
  else
    system_clock.alarm = moment_after(system_clock.now, interval);
  signals_await_timer(system_clock.ring != NULL);
  return signal_send(SIGALRM, SI_KERNEL);
}

// A setting is the interval and then the time left, each in seconds and microseconds.
static long change_timer(int timer, const long setting[4], long old[4]) {
  if (timer == ITIMER_VIRTUAL || timer == ITIMER_PROF)
    __tine_unsupported("a timer of processor time");
  if (timer != ITIMER_REAL)
    return -EINVAL;
  for (int i = 0; setting && i < 4; i += 2)
    if ((setting[i] < 0) | ((unsigned long)setting[i + 1] >= SECOND / MICROSECOND))
      return -EINVAL;
  struct moment left = system_clock.ring ? time_until(system_clock.alarm) : (struct moment){0, 0};
  const long before[4] = {(long)interval.seconds, interval.nanoseconds / MICROSECOND,
                          (long)left.seconds, left.nanoseconds / MICROSECOND};
  if (setting) {
    struct moment first = {setting[2], setting[3] * MICROSECOND};
    system_clock.alarm = moment_after(system_clock.now, first);
    system_clock.ring = fork_on(is_zero(first)) ? NULL : ring;
    signals_await_timer(system_clock.ring != NULL);
    interval = system_clock.ring ? (struct moment){setting[0], setting[1] * MICROSECOND} : first;
  }
  if (old)
    __tine_copy(old, before, sizeof before);
  return 0;
}

SYSTEM_CALL(setitimer) { return change_timer((int)a, (const long *)b, (long *)c); }
SYSTEM_CALL(getitimer) { return change_timer((int)a, NULL, (long *)b); }
