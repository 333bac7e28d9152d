// Spurious wake-ups add no path to a loop that only tests its condition, however it is wrapped.
// variants: -DWAIT=pthread_cond_wait | -DWAIT=checked_wait
// paths: 8
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static long turn;

void checked_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
  int error = pthread_cond_wait(condition, mutex);
  if (error)
    abort();
}

static void *take_turns(void *side) {
  for (int i = 0; i < 2; i++) {
    pthread_mutex_lock(&lock);
    while (turn % 2 != (long)side)
      WAIT(&changed, &lock);
    turn++;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
  }
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, take_turns, (void *)1);
  take_turns(NULL);
  pthread_join(thread, NULL);
  assert(turn == 4);
  return pthread_cond_destroy(&changed) + pthread_mutex_destroy(&lock);
}
