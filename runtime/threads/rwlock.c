// Read-write locks. As in glibc, readers pass a waiting writer unless the lock is of one kind.
// Readers commute.
#include "threads/thread.h"

struct rwlock {
  // The gate.
  unsigned holders; // see OWNER_MASK
  uint16_t writers; // that wait, if readers must not pass them
  bool is_destroyed;
  uint8_t spare[sizeof(long) == 8 ? 41 : 17];
  uint8_t kind; // where glibc's initialisers put it
};

enum { PREFERS_WRITERS = 2 }; // PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP

int pthread_rwlockattr_setkind_np(pthread_rwlockattr_t *attributes, int kind) {
  if ((unsigned)kind > PREFERS_WRITERS)
    return EINVAL;
  attributes->__attr[1] = (unsigned)kind;
  return 0;
}

int pthread_rwlockattr_getkind_np(const pthread_rwlockattr_t *attributes, int *kind) {
  *kind = (int)attributes->__attr[1];
  return 0;
}

int pthread_rwlock_init(pthread_rwlock_t *restrict lock,
                        const pthread_rwlockattr_t *restrict attributes) {
  __tine_fill(lock, 0, sizeof *lock);
  ((struct rwlock *)lock)->kind = attributes ? (uint8_t)attributes->__attr[1] : 0;
  return 0;
}

// False if the lock has been destroyed.
static bool step_on(struct rwlock *lock, unsigned flags, uint64_t mask) {
  __tine_step(lock, sizeof *lock, flags, mask);
  return !misused(lock->is_destroyed, "a read-write lock is used after it was destroyed");
}

int pthread_rwlock_destroy(pthread_rwlock_t *given) {
  struct rwlock *lock = (struct rwlock *)given;
  if (step_on(lock, STEP_DESTROYS, 0))
    lock->is_destroyed = !misused(lock->holders, "a read-write lock is destroyed while it is held");
  return 0;
}

static bool is_writer(struct rwlock *lock) {
  __tine_step(lock, sizeof *lock, STEP_PEEKS, 0);
  return may_release(lock->holders & OWNER_MASK);
}

static void add_read_lock(struct thread *self, const struct rwlock *lock) {
  unsigned place = 0;
  while (place < MOST_READ_LOCKS && self->read_locks[place])
    place++;
  if (place < MOST_READ_LOCKS)
    self->read_locks[place] = lock;
  else
    self->unlisted_read_locks++;
}

// False if the thread cannot be holding it.
static bool remove_read_lock(struct thread *self, const struct rwlock *lock) {
  for (unsigned place = 0; place < MOST_READ_LOCKS; place++)
    if (self->read_locks[place] == lock) {
      self->read_locks[place] = NULL;
      return true;
    }
  if (!self->unlisted_read_locks)
    return false;
  self->unlisted_read_locks--;
  return true;
}

static int take(pthread_rwlock_t *given, unsigned flags) {
  struct rwlock *lock = (struct rwlock *)given;
  bool writes = flags & STEP_WRITES;
  step_on(lock, STEP_LOCKING | STEP_ACQUIRES | WAIT_RWLOCK | flags,
          writes ? UINT32_MAX : OWNER_MASK | (uint64_t)UINT16_MAX << 32);
  if (writes ? lock->holders : lock->holders & OWNER_MASK || lock->writers)
    return EBUSY;
  lock->holders += writes ? __thread_number + 1 : ONE_READER;
  if (!writes)
    add_read_lock(this_thread(), lock);
  return 0;
}

// While it waits, no new reader gets the lock.
static int write_before_readers(pthread_rwlock_t *given, unsigned flags) {
  struct rwlock *lock = (struct rwlock *)given;
  if (!take(given, STEP_WRITES | STEP_TRIES))
    return 0;
  lock->writers++;
  int error = take(given, flags);
  lock->writers--;
  return error;
}

static int take_until(pthread_rwlock_t *given, unsigned flags, clockid_t clock,
                      const struct timespec *deadline) {
  struct rwlock *lock = (struct rwlock *)given;
  if (is_writer(lock))
    return EDEADLK;
  flags |= deadline ? STEP_TRIES : 0;
  int error = flags & STEP_WRITES && lock->kind == PREFERS_WRITERS
                  ? write_before_readers(given, flags)
                  : take(given, flags);
  return error && deadline ? __thread_time_out(clock, deadline) : error;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock) {
  return take_until(lock, 0, CLOCK_REALTIME, NULL);
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock) {
  return take_until(lock, STEP_WRITES, CLOCK_REALTIME, NULL);
}

int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) { return take(lock, STEP_TRIES); }

int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) {
  return take(lock, STEP_WRITES | STEP_TRIES);
}

int pthread_rwlock_timedrdlock(pthread_rwlock_t *restrict lock,
                               const struct timespec *restrict deadline) {
  return take_until(lock, 0, CLOCK_REALTIME, deadline);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t *restrict lock,
                               const struct timespec *restrict deadline) {
  return take_until(lock, STEP_WRITES, CLOCK_REALTIME, deadline);
}

int pthread_rwlock_clockrdlock(pthread_rwlock_t *restrict lock, clockid_t clock,
                               const struct user_time *restrict given) {
  const struct timespec deadline = widen_time(given);
  return is_waiting_clock(clock) ? take_until(lock, 0, clock, &deadline) : EINVAL;
}

int pthread_rwlock_clockwrlock(pthread_rwlock_t *restrict lock, clockid_t clock,
                               const struct user_time *restrict given) {
  const struct timespec deadline = widen_time(given);
  return is_waiting_clock(clock) ? take_until(lock, STEP_WRITES, clock, &deadline) : EINVAL;
}

int pthread_rwlock_unlock(pthread_rwlock_t *given) {
  struct rwlock *lock = (struct rwlock *)given;
  bool writes = is_writer(lock);
  step_on(lock, STEP_LOCKING | STEP_RELEASES | (writes ? STEP_WRITES : 0), 0);
  bool holds = writes || (remove_read_lock(this_thread(), lock) && lock->holders >= ONE_READER);
  misused(!holds, "a read-write lock is released by a thread that does not hold it");
  if (writes || lock->holders >= ONE_READER)
    lock->holders -= writes ? lock->holders & OWNER_MASK : ONE_READER;
  let_others_run();
  return 0;
}
