// The child copies the mutex, but not the thread that may be holding it.
#include "../family.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void *pass_through(void *unused) {
  pthread_mutex_lock(&mutex);
  pthread_mutex_unlock(&mutex);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, pass_through, NULL);
  if (!fork()) {
    pthread_mutex_lock(&mutex); // finding: deadlock
    _exit(0);
  }
  wait(NULL);
  pthread_join(thread, NULL);
}
