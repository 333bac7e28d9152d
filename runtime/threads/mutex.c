// Mutexes and spin locks.
#include "threads/thread.h"

struct mutex {
  unsigned owner; // a thread's number plus 1
  unsigned depth;
  unsigned long health; // of a robust one: 0, EOWNERDEAD or ENOTRECOVERABLE
  unsigned kind;        // where glibc's initialisers put it
  struct mutex *older;  // among the robust ones that its owner holds
};

// A mutex's kind, or a spin lock's word, once it is destroyed. It does not shut the gate.
enum { DESTROYED = OWNER_MASK + 1 };

int pthread_mutex_init(pthread_mutex_t *restrict mutex,
                       const pthread_mutexattr_t *restrict attributes) {
  __tine_fill(mutex, 0, sizeof *mutex);
  ((struct mutex *)mutex)->kind =
      attributes ? attributes->__attr & (MUTEX_KIND_MASK | MUTEX_ROBUST) : 0;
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
  misused(!may_release(*owner), *owner ? "a lock is released by a thread that does not hold it"
                                       : "a lock is released while it is not held");
  *owner = 0;
  let_others_run();
  return 0;
}

// Only the owner changes whether it is the owner, so that can be asked outside any step.
static bool is_own(const struct mutex *mutex) { return mutex->owner == __thread_number + 1; }

static unsigned type_of(const struct mutex *mutex) { return mutex->kind & ~(unsigned)MUTEX_ROBUST; }

static int give_back_robust(struct mutex *mutex, unsigned long health) {
  struct mutex **link = &this_thread()->robust;
  __tine_step(mutex, sizeof *mutex, LOCKS | STEP_RELEASES, 0);
  while (*link && *link != mutex)
    link = &(*link)->older;
  *link = mutex->older;
  *mutex = (struct mutex){.health = health, .kind = mutex->kind};
  let_others_run();
  return 0;
}

void __thread_abandon_mutexes(void) {
  while (this_thread()->robust)
    give_back_robust(this_thread()->robust, EOWNERDEAD);
}

static int take_robust(struct mutex *mutex, unsigned flags) {
  int error = take(&mutex->owner, &mutex->kind, sizeof *mutex, flags);
  if (error)
    return error;
  if (mutex->health == ENOTRECOVERABLE) {
    mutex->owner = 0;
  } else {
    mutex->older = this_thread()->robust;
    this_thread()->robust = mutex;
  }
  return (int)mutex->health;
}

int pthread_mutex_consistent(pthread_mutex_t *given) {
  struct mutex *mutex = (struct mutex *)given;
  __tine_step(mutex, sizeof *mutex, STEP_WRITES, 0);
  if (!mutex->owner || mutex->health != EOWNERDEAD)
    return EINVAL;
  mutex->health = 0;
  return 0;
}

int pthread_mutexattr_setrobust(pthread_mutexattr_t *attributes, int robustness) {
  if (robustness != PTHREAD_MUTEX_STALLED && robustness != PTHREAD_MUTEX_ROBUST)
    return EINVAL;
  attributes->__attr &= ~(unsigned)MUTEX_ROBUST;
  attributes->__attr |= robustness ? MUTEX_ROBUST : 0;
  return 0;
}

static int lock_mutex(pthread_mutex_t *given, unsigned flags, bool only_tries) {
  struct mutex *mutex = (struct mutex *)given;
  __tine_step(mutex, sizeof *mutex, STEP_PEEKS, 0);
  if (type_of(mutex) == PTHREAD_MUTEX_RECURSIVE && is_own(mutex)) {
    mutex->depth++;
    return 0;
  }
  if (type_of(mutex) == PTHREAD_MUTEX_ERRORCHECK && is_own(mutex) && !only_tries)
    return EDEADLK;
  return mutex->kind & MUTEX_ROBUST ? take_robust(mutex, flags)
                                    : take(&mutex->owner, &mutex->kind, sizeof *mutex, flags);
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
  if ((type_of(mutex) == PTHREAD_MUTEX_RECURSIVE || type_of(mutex) == PTHREAD_MUTEX_ERRORCHECK ||
       mutex->kind & MUTEX_ROBUST) &&
      !is_own(mutex))
    return EPERM;
  if (type_of(mutex) == PTHREAD_MUTEX_RECURSIVE && mutex->depth) {
    mutex->depth--;
    return 0;
  }
  if (mutex->kind & MUTEX_ROBUST)
    return give_back_robust(mutex, mutex->health ? ENOTRECOVERABLE : 0);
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
