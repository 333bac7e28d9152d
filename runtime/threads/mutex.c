// Mutexes and spin locks.
#include "threads/thread.h"

struct mutex {
  unsigned owner; // a thread's number plus 1
  unsigned depth;
  unsigned spare[sizeof(long) / 4];
  unsigned kind; // where glibc's initialisers put it
};

// A mutex's kind, or a spin lock's word, once it is destroyed. It does not shut the gate.
enum { DESTROYED = OWNER_MASK + 1 };

int pthread_mutex_init(pthread_mutex_t *restrict mutex,
                       const pthread_mutexattr_t *restrict attributes) {
  if (attributes && attributes->__attr & MUTEX_ROBUST)
    __tine_unsupported("a robust mutex");
  __tine_fill(mutex, 0, sizeof *mutex);
  ((struct mutex *)mutex)->kind = attributes ? attributes->__attr & MUTEX_KIND_MASK : 0;
  return 0;
}

static bool is_destroyed(unsigned word) {
  return misused(word == DESTROYED, "a lock is used after it was destroyed");
}

int pthread_mutex_destroy(pthread_mutex_t *given) {
  struct mutex *mutex = (struct mutex *)given;
  __tine_step(mutex, sizeof *mutex, STEP_WRITES, 0);
  if (misused(mutex->owner, "a mutex is destroyed while it is held"))
    return EBUSY;
  if (!is_destroyed(mutex->kind))
    mutex->kind = DESTROYED;
  return 0;
}

static int take(unsigned *owner, const unsigned *kind, size_t size, unsigned flags) {
  __tine_step(owner, size, LOCKS | STEP_ACQUIRES | WAIT_MUTEX | flags, ~(unsigned)DESTROYED);
  if (is_destroyed(*kind))
    return EINVAL;
  if (*owner)
    return EBUSY;
  *owner = __thread_number + 1;
  return 0;
}

// glibc frees the lock whoever holds it.
static int give_back(unsigned *owner, const unsigned *kind, size_t size) {
  __tine_step(owner, size, LOCKS | STEP_RELEASES, 0);
  if (is_destroyed(*kind))
    return EINVAL;
  misused(*owner != __thread_number + 1,
          *owner ? "a lock is released by a thread that does not hold it"
                 : "a lock is released while it is not held");
  *owner = 0;
  let_others_run();
  return 0;
}

// Only the owner changes whether it is the owner, so that can be asked outside any step.
static bool is_own(const struct mutex *mutex) { return mutex->owner == __thread_number + 1; }

static int lock_mutex(pthread_mutex_t *given, unsigned flags, bool only_tries) {
  struct mutex *mutex = (struct mutex *)given;
  __tine_step(mutex, sizeof *mutex, STEP_PEEKS, 0);
  if (mutex->kind == PTHREAD_MUTEX_RECURSIVE && is_own(mutex)) {
    mutex->depth++;
    return 0;
  }
  if (mutex->kind == PTHREAD_MUTEX_ERRORCHECK && is_own(mutex) && !only_tries)
    return EDEADLK;
  return take(&mutex->owner, &mutex->kind, sizeof *mutex, flags);
}

int pthread_mutex_lock(pthread_mutex_t *mutex) { return lock_mutex(mutex, 0, false); }

int pthread_mutex_trylock(pthread_mutex_t *mutex) { return lock_mutex(mutex, STEP_TRIES, true); }

static int lock_until(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *deadline) {
  int error = lock_mutex(mutex, STEP_TRIES, false);
  return error == EBUSY ? __thread_time_out(clock, deadline) : error;
}

int pthread_mutex_timedlock(pthread_mutex_t *restrict mutex,
                            const struct timespec *restrict deadline) {
  return lock_until(mutex, CLOCK_REALTIME, deadline);
}

int pthread_mutex_clocklock(pthread_mutex_t *restrict mutex, clockid_t clock,
                            const struct user_time *restrict given) {
  const struct timespec deadline = widen_time(given);
  return is_waiting_clock(clock) ? lock_until(mutex, clock, &deadline) : EINVAL;
}

int pthread_mutex_unlock(pthread_mutex_t *given) {
  struct mutex *mutex = (struct mutex *)given;
  __tine_step(mutex, sizeof *mutex, STEP_PEEKS, 0);
  if ((mutex->kind == PTHREAD_MUTEX_RECURSIVE || mutex->kind == PTHREAD_MUTEX_ERRORCHECK) &&
      !is_own(mutex))
    return EPERM;
  if (mutex->kind == PTHREAD_MUTEX_RECURSIVE && mutex->depth) {
    mutex->depth--;
    return 0;
  }
  return give_back(&mutex->owner, &mutex->kind, sizeof *mutex);
}

int pthread_spin_init(pthread_spinlock_t *lock, UNUSED int shared) { return *lock = 0; }

int pthread_spin_destroy(pthread_spinlock_t *lock) {
  __tine_step(lock, sizeof *lock, STEP_DESTROYS, 0);
  if (!is_destroyed((unsigned)*lock) &&
      !misused(*lock != 0, "a spin lock is destroyed while it is held"))
    *lock = DESTROYED;
  return 0;
}

int pthread_spin_lock(pthread_spinlock_t *lock) {
  return take((unsigned *)lock, (unsigned *)lock, sizeof *lock, 0);
}

int pthread_spin_trylock(pthread_spinlock_t *lock) {
  return take((unsigned *)lock, (unsigned *)lock, sizeof *lock, STEP_TRIES);
}

int pthread_spin_unlock(pthread_spinlock_t *lock) {
  return give_back((unsigned *)lock, (unsigned *)lock, sizeof *lock);
}
