// Condition variables. A waiter sleeps on its own record, since the variable may be destroyed as
// soon as it is signalled. So one that has timed out stays in the set, until a signal finds it
// gone.
#include "threads/thread.h"

struct condition {
  uint64_t waiters; // a bit for each thread
  clockid_t clock;
  bool is_destroyed;
  bool is_shared; // so each process may have it at another address
};

int pthread_cond_init(pthread_cond_t *restrict condition,
                      const pthread_condattr_t *restrict attributes) {
  __tine_fill(condition, 0, sizeof *condition);
  ((struct condition *)condition)->clock =
      attributes ? (clockid_t)(attributes->__attr & INT32_MAX) : 0;
  ((struct condition *)condition)->is_shared = attributes && attributes->__attr >> 31;
  return 0;
}

static void step_on(struct condition *condition, unsigned flags) {
  __tine_step(condition, sizeof *condition, flags, 0);
  misused(condition->is_destroyed, "a condition variable is used after it was destroyed");
}

// One of the threads that are still blocked on it, or NULL.
static const struct thread *any_waiter(const struct condition *condition) {
  for (uint64_t rest = condition->waiters & ~(UINT64_C(1) << __thread_number); rest;
       rest &= rest - 1)
    if (__threads[__builtin_ctzll(rest)]->waiting_for == condition)
      return __threads[__builtin_ctzll(rest)];
  return NULL;
}

int pthread_cond_destroy(pthread_cond_t *given) {
  struct condition *condition = (struct condition *)given;
  step_on(condition, STEP_DESTROYS);
  if (misused(any_waiter(condition),
              "a condition variable is destroyed while a thread waits on it"))
    return EBUSY;
  condition->is_destroyed = true;
  return 0;
}

// With no clock, the deadline is on the condition variable's own.
static int wait_until(pthread_cond_t *given, pthread_mutex_t *mutex, const clockid_t *chosen,
                      const struct timespec *deadline) {
  struct condition *condition = (struct condition *)given;
  struct thread *self = this_thread();
  if ((!deadline || is_valid_deadline(deadline)) && __tine_wakes_spuriously(mutex)) {
    int error = pthread_mutex_unlock(mutex);
    return error ? error : pthread_mutex_lock(mutex);
  }
  step_on_wait(self, LOCKS | WAIT_CONDITION, 0);
  self->waiting_for = condition;
  self->wait_mutex = mutex;
  step_on(condition, STEP_WRITES);
  const struct thread *other = any_waiter(condition);
  misused(other && !condition->is_shared && other->wait_mutex != mutex,
          "threads wait on one condition variable with different mutexes");
  condition->waiters |= UINT64_C(1) << __thread_number;
  clockid_t clock = chosen ? *chosen : condition->clock;
  int error = pthread_mutex_unlock(mutex);
  bool is_cancelled = step_or_cancel(
      &self->waiting_for, sizeof self->waiting_for,
      LOCKS | STEP_ACQUIRES | WAIT_CONDITION | (deadline || error ? STEP_TRIES : 0), UINTPTR_MAX);
  bool is_signalled = !self->waiting_for;
  self->waiting_for = self->wait_mutex = NULL;
  if (error)
    return error;
  // One that is signalled too may go either way, but must not use the signal up.
  is_cancelled = is_cancelled && (!is_signalled || __tine_pick(2));
  if (is_cancelled && is_signalled && !condition->is_destroyed)
    pthread_cond_signal(given);
  if (!is_signalled && !is_cancelled && deadline)
    error = __thread_time_out(clock, deadline);
  int lock_error = pthread_mutex_lock(mutex);
  if (is_cancelled)
    __thread_end_cancelled();
  return lock_error ? lock_error : error;
}

int pthread_cond_wait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex) {
  return wait_until(condition, mutex, NULL, NULL);
}

int pthread_cond_timedwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                           const struct timespec *restrict deadline) {
  return wait_until(condition, mutex, NULL, deadline);
}

int pthread_cond_clockwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                           clockid_t clock, const struct user_time *restrict given) {
  const struct timespec deadline = widen_time(given);
  return is_waiting_clock(clock) ? wait_until(condition, mutex, &clock, &deadline) : EINVAL;
}

// Whether the thread was still waiting.
static bool wake(const struct condition *condition, bool is_shared, unsigned number) {
  struct thread *thread = __threads[number];
  step_on_wait(thread, STEP_WRITES | STEP_RELEASES, 0);
  if (is_shared ? !thread->waiting_for : thread->waiting_for != condition)
    return false;
  thread->waiting_for = NULL;
  let_others_run();
  return true;
}

// Any of the waiters may be the one.
int pthread_cond_signal(pthread_cond_t *given) {
  struct condition *condition = (struct condition *)given;
  for (uint64_t rest;;) {
    step_on(condition, STEP_WRITES);
    rest = condition->waiters;
    if (!rest)
      return 0;
    for (unsigned skipped = __tine_pick((unsigned)__builtin_popcountll(rest)); skipped--;)
      rest &= rest - 1;
    condition->waiters &= ~(rest & -rest);
    if (wake(condition, condition->is_shared, (unsigned)__builtin_ctzll(rest)))
      return 0;
  }
}

int pthread_cond_broadcast(pthread_cond_t *given) {
  struct condition *condition = (struct condition *)given;
  step_on(condition, STEP_WRITES);
  uint64_t rest = condition->waiters;
  bool is_shared = condition->is_shared;
  condition->waiters = 0;
  for (; rest; rest &= rest - 1)
    wake(condition, is_shared, (unsigned)__builtin_ctzll(rest));
  return 0;
}
