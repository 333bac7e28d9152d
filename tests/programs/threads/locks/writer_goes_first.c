// Only one kind of lock makes a reader wait for a waiting writer.
// variants: -O0 | -m32
#define _GNU_SOURCE
#include <pthread.h>
#include <tine.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static void *write_once(void *unused) {
  pthread_rwlock_wrlock(&lock);
  pthread_rwlock_unlock(&lock);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_rwlockattr_t attributes;
  int kind = tine_range(0, 4, "kind");
  pthread_rwlockattr_init(&attributes);
  if (!pthread_rwlockattr_setkind_np(&attributes, kind))
    pthread_rwlock_init(&lock, &attributes);
  pthread_create(&thread, NULL, write_once, NULL);
  pthread_rwlock_rdlock(&lock);
  switch (kind) {
  case PTHREAD_RWLOCK_PREFER_READER_NP:
  case PTHREAD_RWLOCK_PREFER_WRITER_NP: pthread_rwlock_rdlock(&lock); break;
  case PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP:
    pthread_rwlock_rdlock(&lock); // finding: deadlock
    break;
  default: pthread_rwlock_rdlock(&lock); // finding: deadlock
  }
  pthread_rwlock_unlock(&lock);
  pthread_rwlock_unlock(&lock);
  return pthread_join(thread, NULL);
}
