// Read-write locks, which prefer readers, as glibc's do. Readers commute.
#include "threads/thread.h"

static unsigned *gate_of(pthread_rwlock_t *lock) { return (unsigned *)lock; }

int pthread_rwlock_init(pthread_rwlock_t *restrict lock,
                        UNUSED const pthread_rwlockattr_t *restrict attributes) {
  __tine_fill(lock, 0, sizeof *lock);
  return 0;
}

int pthread_rwlock_destroy(UNUSED pthread_rwlock_t *lock) { return 0; }

int pthread_rwlockattr_setkind_np(UNUSED pthread_rwlockattr_t *attributes, int kind) {
  return (unsigned)kind > 2 ? EINVAL : 0;
}

static bool is_writer(pthread_rwlock_t *lock) {
  __tine_step(lock, sizeof(unsigned), STEP_PEEKS, 0);
  return (*gate_of(lock) & OWNER_MASK) == __thread_number + 1;
}

static int take(pthread_rwlock_t *lock, unsigned flags) {
  unsigned mask = flags & STEP_WRITES ? UINT32_MAX : OWNER_MASK;
  __tine_step(lock, sizeof(unsigned), STEP_LOCKING | STEP_ACQUIRES | WAIT_RWLOCK | flags, mask);
  if (*gate_of(lock) & mask)
    return EBUSY;
  *gate_of(lock) += flags & STEP_WRITES ? __thread_number + 1 : ONE_READER;
  return 0;
}

static int take_until(pthread_rwlock_t *lock, unsigned flags, const struct timespec *deadline) {
  if (is_writer(lock))
    return EDEADLK;
  int error = take(lock, flags | (deadline ? STEP_TRIES : 0));
  return error && deadline ? __thread_time_out(CLOCK_REALTIME, deadline) : error;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock) { return take_until(lock, 0, NULL); }

int pthread_rwlock_wrlock(pthread_rwlock_t *lock) { return take_until(lock, STEP_WRITES, NULL); }

int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) { return take(lock, STEP_TRIES); }

int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) {
  return take(lock, STEP_WRITES | STEP_TRIES);
}

int pthread_rwlock_timedrdlock(pthread_rwlock_t *restrict lock,
                               const struct timespec *restrict deadline) {
  return take_until(lock, 0, deadline);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t *restrict lock,
                               const struct timespec *restrict deadline) {
  return take_until(lock, STEP_WRITES, deadline);
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
  bool writes = is_writer(lock);
  __tine_step(lock, sizeof(unsigned), STEP_LOCKING | STEP_RELEASES | (writes ? STEP_WRITES : 0), 0);
  if (!writes && *gate_of(lock) < ONE_READER)
    __tine_unsupported("unlocking a read-write lock that is not held");
  *gate_of(lock) -= writes ? __thread_number + 1 : ONE_READER;
  let_others_run();
  return 0;
}
