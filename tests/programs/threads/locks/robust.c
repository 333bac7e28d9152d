// variants: -O0 | -m32
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <tine.h>

static pthread_mutex_t first, second;
static int has_died;

static void *die_holding(void *unused) {
  pthread_mutex_lock(&first);
  pthread_mutex_lock(&second);
  has_died = 1;
  return unused;
}

int main(void) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&first, &attributes);
  pthread_mutex_init(&second, &attributes);
  pthread_t thread;
  pthread_create(&thread, NULL, die_holding, NULL);
  int error = pthread_mutex_lock(&first);
  assert(error == (has_died ? EOWNERDEAD : 0));
  assert(pthread_mutex_consistent(&first) == (error ? 0 : EINVAL));
  assert(pthread_mutex_unlock(&first) == 0);
  pthread_join(thread, NULL);
  assert(pthread_mutex_trylock(&first) == (error ? 0 : EOWNERDEAD));

  assert(pthread_mutex_unlock(&second) == EPERM);
  assert(pthread_mutex_lock(&second) == EOWNERDEAD);
  assert(pthread_mutex_unlock(&second) == 0);
  assert(pthread_mutex_lock(&second) == ENOTRECOVERABLE);
  assert(pthread_mutex_destroy(&second) == 0);
  assert(!error); // finding: assertion
}
