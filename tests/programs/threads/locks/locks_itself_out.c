// stderr: thread 0 waits for the mutex 'lock', which thread 0 holds
#include <pthread.h>

int main(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  return pthread_mutex_lock(&lock); // finding: deadlock
}
