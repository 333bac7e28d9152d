// What glibc's <pthread.h> makes of static initialisers and of pthread_cleanup_push.
#include "engine.h"
#include "unused.h"
#include <pthread_impl.h>

#pragma push_macro("weak_alias")
#undef weak_alias
#define weak_alias(old, new)
#define __pthread_mutex_trylock musl_trylock
static int __pthread_mutex_trylock(pthread_mutex_t *mutex);
#include <src/thread/pthread_mutex_trylock.c> // NOLINT(bugprone-suspicious-include)
#undef __pthread_mutex_trylock
#pragma pop_macro("weak_alias")

// An initialiser such as PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP leaves the type in another word.
static pthread_mutex_t *adopt(pthread_mutex_t *mutex) {
  int *kind = &mutex->__u.__i[sizeof(long) == 8 ? 4 : 3];
  if (!mutex->_m_type && !mutex->_m_lock &&
      (*kind == PTHREAD_MUTEX_RECURSIVE || *kind == PTHREAD_MUTEX_ERRORCHECK))
    mutex->_m_type = *kind;
  return mutex;
}

int __pthread_mutex_trylock(pthread_mutex_t *mutex) { return musl_trylock(adopt(mutex)); }
weak_alias(__pthread_mutex_trylock, pthread_mutex_trylock);

int __pthread_mutex_lock(pthread_mutex_t *mutex) {
  return __pthread_mutex_timedlock(adopt(mutex), NULL);
}
weak_alias(__pthread_mutex_lock, pthread_mutex_lock);

// The only thread is never cancelled.
void __pthread_register_cancel(UNUSED void *buffer) {}
void __pthread_unregister_cancel(UNUSED void *buffer) {}
_Noreturn void __pthread_unwind_next(UNUSED void *buffer) { __tine_unsupported("pthread_cancel"); }

int pthread_rwlockattr_setkind_np(UNUSED pthread_rwlockattr_t *attributes, int kind) {
  return (unsigned)kind > 2 ? EINVAL : 0;
}
