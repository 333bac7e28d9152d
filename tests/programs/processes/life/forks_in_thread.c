// A thread that forks is its child's first, and ends it by returning.
#include "../family.h"

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) { pthread_mutex_lock(&guard); }
static void unlock(void) { pthread_mutex_unlock(&guard); }

static void *work(void *unused) {
  pid_t child = fork();
  lock();
  unlock();
  assert(!child || !status_of(child));
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_atfork(lock, unlock, unlock);
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
}
