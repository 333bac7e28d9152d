// variants: -O0 | -m32
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <threads.h>
#include <tine.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t checking = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void use_rightly(void) {
  pthread_mutexattr_t attributes;
  assert(pthread_mutex_unlock(&checking) == EPERM && pthread_mutex_unlock(&recursive) == EPERM);
  assert(pthread_cond_wait(&changed, &checking) == EPERM);
  pthread_mutexattr_init(&attributes);
  assert(!pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ADAPTIVE_NP));
  assert(!pthread_mutex_destroy(&mutex) && !pthread_mutex_init(&mutex, &attributes));
  assert(!pthread_mutex_lock(&mutex) && pthread_mutex_trylock(&mutex) == EBUSY);
  assert(!pthread_mutex_unlock(&mutex));
  for (int i = 0; i < 40; i++)
    assert(!(i < 20 ? pthread_rwlock_rdlock(&table) : pthread_rwlock_unlock(&table)));
  assert(!pthread_rwlock_destroy(&table) && !pthread_cond_destroy(&changed));
}

int main(void) {
  pthread_spinlock_t spin;
  mtx_t standard;
  struct timespec past = {0};
  pthread_spin_init(&spin, 0);
  mtx_init(&standard, mtx_plain);
  switch (tine_range(0, 15, "way")) {
  case 0: return pthread_mutex_unlock(&mutex); // finding: thread-misuse
  case 1:
    pthread_mutex_lock(&recursive);
    return pthread_mutex_destroy(&recursive); // finding: thread-misuse
  case 2:
    pthread_mutex_destroy(&mutex);
    return pthread_mutex_lock(&mutex); // finding: thread-misuse
  case 3:
    pthread_mutex_destroy(&mutex);
    return pthread_mutex_destroy(&mutex);       // finding: thread-misuse
  case 4: return pthread_rwlock_unlock(&table); // finding: thread-misuse
  case 5:
    pthread_rwlock_rdlock(&table);
    return pthread_rwlock_destroy(&table); // finding: thread-misuse
  case 6:
    pthread_rwlock_destroy(&table);
    return pthread_rwlock_wrlock(&table);                               // finding: thread-misuse
  case 7: return pthread_spin_unlock(&spin);                            // finding: thread-misuse
  case 8: pthread_spin_lock(&spin); return pthread_spin_destroy(&spin); // finding: thread-misuse
  case 9: pthread_spin_destroy(&spin); return pthread_spin_lock(&spin); // finding: thread-misuse
  case 10:
    pthread_cond_destroy(&changed);
    return pthread_cond_signal(&changed);                          // finding: thread-misuse
  case 11: return pthread_cond_timedwait(&changed, &mutex, &past); // finding: thread-misuse
  case 12: return mtx_unlock(&standard);                           // finding: thread-misuse
  case 13:
    pthread_detach(pthread_self());
    return pthread_detach(pthread_self()); // finding: thread-misuse
  default: use_rightly(); return 0;
  }
}
