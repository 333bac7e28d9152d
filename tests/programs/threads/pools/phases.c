// In each phase the threads add to a sum under a lock, and read it after a barrier.
#include <assert.h>
#include <pthread.h>

enum { THREADS = 4, PHASES = 3 };

static pthread_mutex_t lock;
static pthread_barrier_t barrier;
static long sums[PHASES];

static void *work(void *share) {
  for (int phase = 0; phase < PHASES; phase++) {
    pthread_mutex_lock(&lock);
    sums[phase] += (long)share;
    pthread_mutex_unlock(&lock);
    pthread_barrier_wait(&barrier);
    assert(sums[phase] == THREADS * (THREADS - 1) / 2);
  }
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  pthread_barrier_init(&barrier, NULL, THREADS);
  for (long i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, work, (void *)i);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
}
