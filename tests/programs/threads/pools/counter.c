// Threads add an input to a counter under a lock.
#include <assert.h>
#include <pthread.h>
#include <tine.h>

#ifndef THREADS
#define THREADS 5
#define TURNS 2
#endif

static pthread_mutex_t lock;
static unsigned counter, amount;

static void *add(void *unused) {
  for (int i = 0; i < TURNS; i++) {
    pthread_mutex_lock(&lock);
    counter += amount;
    pthread_mutex_unlock(&lock);
  }
  return unused;
}

int main(void) {
  pthread_t threads[THREADS];
  amount = tine_range(0, 100, "amount");
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, add, NULL);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  assert(counter == THREADS * TURNS * amount);
}
