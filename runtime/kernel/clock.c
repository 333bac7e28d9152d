// A clock that is the same in every run. It moves when it is read, so waiting loops end.
#include "kernel/clock.h"
#include "kernel/interrupts.h"

enum { TICK = 1000000, LONG_WAIT_SECONDS = 1 };

KEPT struct clock system_clock;

static void move_to(struct moment time) {
  if (time.seconds - system_clock.now.seconds >= LONG_WAIT_SECONDS)
    __tine_unpredictable("it waits for a second or more");
  if (moment_is_before(system_clock.now, time))
    system_clock.now = time;
}

long wait_for(enum step_wait reason, const struct moment *deadline, bool can_restart) {
  __tine_will_wait();
  bool rings = system_clock.ring && !(deadline && moment_is_before(*deadline, system_clock.alarm));
  const struct moment *end = rings ? &system_clock.alarm : deadline;
  enum delivery delivery = DELIVERY_NONE;
  if (!__kernel_is_in_company() || wait_in_company(reason, end, &delivery)) {
    if (!end)
      __tine_unsupported("waiting for what only another program could do");
    move_to(*end);
    if (!rings)
      return 0;
    delivery = system_clock.ring();
  }
  return delivery > (can_restart ? DELIVERY_RESTARTS : DELIVERY_NONE) ? -EINTR : WOKEN;
}

static long read_clock(int clock, int64_t time[2]) {
  if (!is_clock(clock))
    return -EINVAL;
  __tine_note_fixed("clock");
  __tine_unpredictable("it reads the clock");
  system_clock.now = moment_after(system_clock.now, (struct moment){0, TICK});
  if (system_clock.ring && !moment_is_before(system_clock.now, system_clock.alarm))
    system_clock.ring();
  time[0] = system_clock.now.seconds + clock_start(clock);
  time[1] = system_clock.now.nanoseconds;
  return 0;
}

static long read_resolution(int clock, long resolution[2]) {
  if (!is_clock(clock))
    return -EINVAL;
  if (resolution) {
    resolution[0] = 0;
    resolution[1] = 1;
  }
  return 0;
}

static long sleep_on(int clock, bool is_absolute, const long time[2], long left[2]) {
  struct moment deadline;
  if (!is_clock(clock) || !deadline_from(time, &deadline))
    return -EINVAL;
  if (is_absolute)
    deadline = (struct moment){time[0] - clock_start(clock), time[1]};
  long result;
  while ((result = wait_for(WAIT_SLEEP, &deadline, false)) == WOKEN)
    continue;
  if (result && left && !is_absolute) {
    left[0] = (long)time_until(deadline).seconds;
    left[1] = time_until(deadline).nanoseconds;
  }
  return result;
}

SYSTEM_CALL(clock_gettime) { return read_clock((int)a, (int64_t *)b); }
SYSTEM_CALL(clock_getres) { return read_resolution((int)a, (long *)b); }
SYSTEM_CALL(nanosleep) { return sleep_on(CLOCK_MONOTONIC, false, (const long *)a, (long *)b); }
SYSTEM_CALL(clock_nanosleep) {
  return sleep_on((int)a, b & TIMER_ABSTIME, (const long *)c, (long *)d);
}
