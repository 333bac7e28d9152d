// Workers take jobs from a queue until it is shut down. Each job is done exactly once.
// variants: -O0 | -O2 | -m32 | -DWORKERS=3 -DJOBS=4
#include <assert.h>
#include <pthread.h>

#ifndef WORKERS
#define WORKERS 2
#define JOBS 3
#endif

static struct {
  pthread_mutex_t lock;
  pthread_cond_t has_work;
  int queue[JOBS], head, tail, is_shut, total;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
static int done[JOBS];

static void *work(void *unused) {
  for (;;) {
    pthread_mutex_lock(&pool.lock);
    while (pool.head == pool.tail && !pool.is_shut)
      pthread_cond_wait(&pool.has_work, &pool.lock);
    if (pool.head == pool.tail) {
      pthread_mutex_unlock(&pool.lock);
      return unused;
    }
    int job = pool.queue[pool.head++];
    pthread_mutex_unlock(&pool.lock);
    done[job]++;
    pthread_mutex_lock(&pool.lock);
    pool.total += job + 1;
    pthread_mutex_unlock(&pool.lock);
  }
}

int main(void) {
  pthread_t workers[WORKERS];
  for (int i = 0; i < WORKERS; i++)
    pthread_create(&workers[i], NULL, work, NULL);
  for (int job = 0; job < JOBS; job++) {
    pthread_mutex_lock(&pool.lock);
    pool.queue[pool.tail++] = job;
    pthread_cond_signal(&pool.has_work);
    pthread_mutex_unlock(&pool.lock);
  }
  pthread_mutex_lock(&pool.lock);
  pool.is_shut = 1;
  pthread_cond_broadcast(&pool.has_work);
  pthread_mutex_unlock(&pool.lock);
  for (int i = 0; i < WORKERS; i++)
    pthread_join(workers[i], NULL);
  for (int job = 0; job < JOBS; job++)
    assert(done[job] == 1);
  assert(pool.total == JOBS * (JOBS + 1) / 2);
}
