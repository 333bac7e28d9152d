// Time, and waiting for it to pass.
#pragma once
#include "kernel/kernel.h"
#include "threads/steps.h"
#include <time.h>

enum { SECOND = 1000000000, START_OF_RUN = 1700000000 };

// A duration or, unless it is a file's, the time since the program started.
struct moment {
  int64_t seconds;
  long nanoseconds;
};

// What became of the signals that were delivered, the mildest first.
enum delivery { DELIVERY_NONE, DELIVERY_RESTARTS, DELIVERY_INTERRUPTS };

struct clock {
  struct moment now, alarm;
  enum delivery (*ring)(void); // NULL unless the alarm is set
};
extern struct clock system_clock KERNEL(system_clock);

// A negative one is of a process's or a thread's processor time, unless it names a descriptor.
static inline bool is_clock(int clock) {
  return (clock <= CLOCK_TAI) & ((clock >= 0) | ((clock & 3) != 3));
}

// What it shows when the program starts, in seconds.
static inline int64_t clock_start(int clock) {
  bool is_calendar =
      clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  return is_calendar ? START_OF_RUN : 0;
}

static inline struct moment calendar_time(void) {
  return (struct moment){system_clock.now.seconds + START_OF_RUN, system_clock.now.nanoseconds};
}

static inline bool moment_is_before(struct moment a, struct moment b) {
  return (a.seconds < b.seconds) | ((a.seconds == b.seconds) & (a.nanoseconds < b.nanoseconds));
}

static inline struct moment moment_after(struct moment start, struct moment duration) {
  const int64_t longest = INT64_C(1) << 40; // so that no sum overflows
  long nanoseconds = start.nanoseconds + duration.nanoseconds;
  bool carry = nanoseconds >= SECOND;
  int64_t seconds = duration.seconds < longest ? duration.seconds : longest;
  return (struct moment){start.seconds + seconds + carry, nanoseconds - (carry ? SECOND : 0)};
}

static inline struct moment time_until(struct moment end) {
  long nanoseconds = end.nanoseconds - system_clock.now.nanoseconds;
  bool borrow = nanoseconds < 0;
  return (struct moment){end.seconds - system_clock.now.seconds - borrow,
                         nanoseconds + (borrow ? SECOND : 0)};
}

// Reads seconds and nanoseconds from now. False if they are no duration.
static inline bool deadline_from(const long duration[2], struct moment *deadline) {
  if ((duration[0] < 0) | ((unsigned long)duration[1] >= SECOND))
    return false;
  *deadline = moment_after(system_clock.now, (struct moment){duration[0], duration[1]});
  return true;
}

// Waits until something that the call has looked at may have changed, and returns WOKEN for the
// caller to look again. Or it returns -EINTR if a signal's handler interrupts the call, or 0 at the
// deadline. `reason` says who could end the wait: see enum step_wait.
enum { WOKEN = 1 };
long wait_for(enum step_wait reason, const struct moment *deadline, bool can_restart)
    KERNEL(wait_for);

static inline long wait_until(const struct moment *deadline, bool can_restart) {
  return wait_for(WAIT_OUTSIDE, deadline, can_restart);
}

// process/company.c

// Lets other threads and processes run, and returns whether it has waited until `end`, which may be
// NULL. It does not wait if a signal can be delivered, and says what became of that.
__attribute__((__weak__)) bool wait_in_company(enum step_wait reason, const struct moment *end,
                                               enum delivery *delivery) KERNEL(wait_in_company);
