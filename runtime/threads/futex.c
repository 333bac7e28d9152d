// The system call on which Rust's locks and C++'s futures wait. It orders nothing by itself.
#include "kernel/kernel.h"
#include "threads/thread.h"
#include <time.h>

enum { WAIT = 0, WAKE = 1, WAIT_BITSET = 9, WAKE_BITSET = 10, IS_PRIVATE = 128, IS_REALTIME = 256 };

// A bit for each thread. A word may be gone by the time that its waiters are woken, so waits and
// wakes are ordered by their steps on this.
static uint64_t own_waiters;
UNTRACKED static uint64_t all_waiters;

static uint64_t *waiters_for(unsigned operation) {
  return operation & IS_PRIVATE || !process_end ? &own_waiters : &all_waiters;
}

static void step_on(uint64_t *waiters) { __tine_step(waiters, sizeof *waiters, STEP_WRITES, 0); }

static long time_out(unsigned operation, const struct user_time *given) {
  clockid_t clock = operation & IS_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  struct timespec time = widen_time(given);
  if ((operation & ~(IS_PRIVATE | IS_REALTIME)) == WAIT_BITSET)
    return -__thread_time_out(clock, &time);
  __tine_step(NULL, 0, STEP_YIELDS, 0);
  return nanosleep(&time, NULL) ? -EINVAL : -ETIMEDOUT;
}

static long wait_on(const unsigned *word, unsigned operation, unsigned expected,
                    const struct user_time *time) {
  struct thread *self = this_thread();
  uint64_t *waiters = waiters_for(operation);
  step_on(waiters);
  step_on_wait(self, LOCKS | WAIT_CONDITION, 0);
  if (__atomic_load_n(word, __ATOMIC_RELAXED) != expected)
    return -EAGAIN;
  self->waiting_for = word;
  *waiters |= UINT64_C(1) << __thread_number;
  step_on(waiters);
  step_on_wait(self, LOCKS | WAIT_CONDITION | (time ? STEP_TRIES : 0), UINTPTR_MAX);
  bool is_woken = !self->waiting_for;
  self->waiting_for = NULL;
  return is_woken || !time ? 0 : time_out(operation, time);
}

static uint64_t waiters_on(uint64_t waiters, const unsigned *word) {
  uint64_t found = 0;
  for (uint64_t rest = waiters; rest; rest &= rest - 1)
    found |= __threads[__builtin_ctzll(rest)]->waiting_for == word ? rest & -rest : 0;
  return found;
}

// Where there are more waiters than are to be woken, any of them may be.
static long wake(uint64_t *waiters, const unsigned *word, int most) {
  long woken = 0;
  step_on(waiters);
  for (uint64_t rest = waiters_on(*waiters, word); rest && woken < most;) {
    uint64_t chosen = rest;
    int count = __builtin_popcountll(rest);
    for (unsigned skipped = count > most - woken ? __tine_pick((unsigned)count) : 0; skipped--;)
      chosen &= chosen - 1;
    struct thread *thread = __threads[__builtin_ctzll(chosen)];
    rest &= ~(chosen & -chosen);
    step_on_wait(thread, STEP_WRITES, 0);
    woken += thread->waiting_for == word;
    thread->waiting_for = thread->waiting_for == word ? NULL : thread->waiting_for;
  }
  if (woken)
    let_others_run();
  return woken;
}

SYSTEM_CALL(futex) {
  unsigned operation = (unsigned)b & ~(IS_PRIVATE | IS_REALTIME);
  bool is_for_all = (operation != WAIT_BITSET && operation != WAKE_BITSET) || (int)f == -1;
  if (is_for_all && (operation == WAIT || operation == WAIT_BITSET))
    return wait_on((unsigned *)a, (unsigned)b, (unsigned)c, (struct user_time *)d);
  if (is_for_all && (operation == WAKE || operation == WAKE_BITSET))
    return wake(waiters_for((unsigned)b), (unsigned *)a, (int)c);
  __tine_unsupported("an operation of futex other than waiting and waking");
}
