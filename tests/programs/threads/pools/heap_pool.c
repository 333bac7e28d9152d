// A pool whose jobs are a list on the heap, and whose owner waits until it is idle.
// options: --max-instructions=20000000
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

#ifndef WORKERS
#define WORKERS 2
#define JOBS 3
#endif

struct job {
  void (*run)(int *);
  int *argument;
  struct job *next;
};

struct pool {
  pthread_mutex_t lock;
  pthread_cond_t has_work, is_idle;
  struct job *first, **last;
  int unfinished, is_shut;
  pthread_t workers[WORKERS];
};

static int take(struct pool *pool, struct job *job) {
  pthread_mutex_lock(&pool->lock);
  while (!pool->first && !pool->is_shut)
    pthread_cond_wait(&pool->has_work, &pool->lock);
  struct job *first = pool->first;
  if (first && !(pool->first = first->next))
    pool->last = &pool->first;
  pthread_mutex_unlock(&pool->lock);
  if (!first)
    return 0;
  *job = *first;
  free(first);
  return 1;
}

static void *work(void *given) {
  struct pool *pool = given;
  for (struct job job; take(pool, &job);) {
    job.run(job.argument);
    pthread_mutex_lock(&pool->lock);
    if (!--pool->unfinished)
      pthread_cond_signal(&pool->is_idle);
    pthread_mutex_unlock(&pool->lock);
  }
  return NULL;
}

static void submit(struct pool *pool, void (*run)(int *), int *argument) {
  struct job *job = malloc(sizeof *job);
  *job = (struct job){run, argument, NULL};
  pthread_mutex_lock(&pool->lock);
  *pool->last = job;
  pool->last = &job->next;
  pool->unfinished++;
  pthread_mutex_unlock(&pool->lock);
  pthread_cond_signal(&pool->has_work);
}

static void square(int *number) { *number *= *number; }

int main(void) {
  struct pool *pool = calloc(1, sizeof *pool);
  pool->last = &pool->first;
  for (int i = 0; i < WORKERS; i++)
    pthread_create(&pool->workers[i], NULL, work, pool);
  int numbers[JOBS];
  for (int i = 0; i < JOBS; i++) {
    numbers[i] = i + 2;
    submit(pool, square, &numbers[i]);
  }
  pthread_mutex_lock(&pool->lock);
  while (pool->unfinished)
    pthread_cond_wait(&pool->is_idle, &pool->lock);
  pool->is_shut = 1;
  pthread_cond_broadcast(&pool->has_work);
  pthread_mutex_unlock(&pool->lock);
  for (int i = 0; i < JOBS; i++)
    assert(numbers[i] == (i + 2) * (i + 2));
  for (int i = 0; i < WORKERS; i++)
    pthread_join(pool->workers[i], NULL);
  pthread_mutex_destroy(&pool->lock);
  free(pool);
}
