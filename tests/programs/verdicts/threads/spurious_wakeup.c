// A wait guarded by "if" instead of "while" fails on a spurious wake-up, which POSIX allows.
#include <assert.h>
#include <pthread.h>
static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t filled = PTHREAD_COND_INITIALIZER;
static int items;
static void *producer(void *unused) {
  pthread_mutex_lock(&guard);
  items = 1;
  pthread_cond_signal(&filled);
  pthread_mutex_unlock(&guard);
  return unused;
}
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, producer, 0);
  pthread_mutex_lock(&guard);
  if (!items)
    pthread_cond_wait(&filled, &guard);
  assert(items); // finding: assertion
  pthread_mutex_unlock(&guard);
  pthread_join(thread, 0);
}
