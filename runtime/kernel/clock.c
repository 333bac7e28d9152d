// A clock that is the same in every run. It moves when it is read, so waiting loops end.
#include "engine.h"
#include "kernel/calls.h"
#include <errno.h>
#include <time.h>

enum { SECOND = 1000000000, TICK = 1000000, START_OF_RUN = 1700000000 };

static long long seconds;
static long nanoseconds;

static void advance(long whole, long fraction) {
  nanoseconds += fraction;
  seconds += whole + nanoseconds / SECOND;
  nanoseconds %= SECOND;
}

long __kernel_clock_gettime(int clock, long long time[2]) {
  if (clock < 0 || clock > CLOCK_TAI)
    return -EINVAL;
  __tine_unpredictable("it reads the clock");
  advance(0, TICK);
  int is_calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  time[0] = seconds + (is_calendar ? START_OF_RUN : 0);
  time[1] = nanoseconds;
  return 0;
}

long __kernel_nanosleep(const long duration[2]) {
  if (duration[0] < 0 || duration[1] < 0 || duration[1] >= SECOND)
    return -EINVAL;
  advance(duration[0], duration[1]);
  return 0;
}
