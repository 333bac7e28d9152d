// Unnamed semaphores.
#include "kernel/clock.h"
#include "threads/thread.h"
#include <limits.h>
#include <semaphore.h>

static unsigned *value_of(sem_t *semaphore) { return (unsigned *)semaphore; }

static int fail_with(int error) {
  errno = error;
  return -1;
}

int sem_init(sem_t *semaphore, UNUSED int shared, unsigned value) {
  if (value > SEM_VALUE_MAX)
    return fail_with(EINVAL);
  *value_of(semaphore) = value;
  return 0;
}

int sem_destroy(UNUSED sem_t *semaphore) { return 0; }

static bool take(sem_t *semaphore, unsigned flags, bool only_tries) {
  flags |= STEP_WRITES | STEP_ACQUIRES | STEP_NEEDS_BITS | WAIT_SEMAPHORE;
  if (only_tries)
    __tine_step(semaphore, sizeof(unsigned), flags, UINT32_MAX);
  else
    cancellable_wait(semaphore, sizeof(unsigned), flags, UINT32_MAX);
  if (!*value_of(semaphore))
    return false;
  --*value_of(semaphore);
  return true;
}

// With no other thread, a timer's handler may still post it.
int sem_wait(sem_t *semaphore) {
  while (system_clock.ring && !__kernel_is_in_company() && !*value_of(semaphore))
    if (wait_until(NULL, true) < 0)
      return fail_with(EINTR);
  return take(semaphore, 0, false) ? 0 : fail_with(EINVAL);
}

int sem_trywait(sem_t *semaphore) {
  return take(semaphore, STEP_TRIES, true) ? 0 : fail_with(EAGAIN);
}

static int take_until(sem_t *semaphore, clockid_t clock, const struct timespec *deadline) {
  return take(semaphore, STEP_TRIES, false) ? 0 : fail_with(__thread_time_out(clock, deadline));
}

int sem_timedwait(sem_t *restrict semaphore, const struct timespec *restrict deadline) {
  return take_until(semaphore, CLOCK_REALTIME, deadline);
}

int sem_clockwait(sem_t *restrict semaphore, clockid_t clock,
                  const struct user_time *restrict given) {
  const struct timespec deadline = widen_time(given);
  return is_waiting_clock(clock) ? take_until(semaphore, clock, &deadline) : fail_with(EINVAL);
}

int sem_post(sem_t *semaphore) {
  __tine_step(semaphore, sizeof(unsigned), STEP_WRITES | STEP_RELEASES, 0);
  if (*value_of(semaphore) == SEM_VALUE_MAX)
    return fail_with(EOVERFLOW);
  ++*value_of(semaphore);
  let_others_run();
  return 0;
}

int sem_getvalue(sem_t *restrict semaphore, int *restrict value) {
  __tine_step(semaphore, sizeof(unsigned), STEP_ACQUIRES, 0);
  *value = (int)*value_of(semaphore);
  return 0;
}
