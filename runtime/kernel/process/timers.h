// Timers. One expires when the program waits or reads the clock. If its signal has a handler, it
// may also expire between any two accesses that the handler can observe.
#pragma once
#include "kernel/process/signals.h"

struct timer {
  struct timer *next;         // among those that are armed, by expiry
  const struct task *creator; // of a descriptor's, which other processes may see; else NULL
  struct moment expiry, interval;
  bool is_armed;
  bool is_brief;           // it was set to less than a second
  bool counts_computation; // so it stands still while the program waits
  int clock;               // of an absolute setting
  int signal, code;        // the signal is 0 if it sends none
  union sigval value;
  uint64_t expirations; // since they were last taken
};

// A setting is the interval and then the time left, each in seconds and in units of that many
// nanoseconds. Either pointer may be NULL.
long timer_change(struct timer *timer, bool is_absolute, long unit, const long setting[4],
                  long old[4]) KERNEL(timer_change);
void timer_disarm(struct timer *timer) KERNEL(timer_disarm);
// Those of a timer that sends no signal.
uint64_t timer_expirations(struct timer *timer, bool takes) KERNEL(timer_expirations);
