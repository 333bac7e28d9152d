// A signal may wake the waiter that came second.
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static sem_t waiting;

static void *await(void *is_second) {
  pthread_mutex_lock(&lock);
  sem_post(&waiting);
  pthread_cond_wait(&changed, &lock);
  assert(!is_second); // finding: assertion
  pthread_mutex_unlock(&lock);
  return NULL;
}

int main(void) {
  pthread_t thread;
  for (long i = 0; i < 2; i++) {
    pthread_create(&thread, NULL, await, (void *)i);
    pthread_detach(thread);
    sem_wait(&waiting);
  }
  pthread_mutex_lock(&lock);
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&lock);
  return 0;
}
