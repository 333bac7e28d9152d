// variants: -O0 | -m32
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

static pthread_rwlock_t table_lock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_barrier_t barrier;
static pthread_key_t key;
static sem_t finished;
static int table, cells[2], serial, cleaned[2];

static void start_up(void) { pthread_key_create(&key, free); }

static void clean(void *cell) { ++*(int *)cell; }

static void *work(void *argument) {
  long number = (long)argument;
  pthread_once(&once, start_up);
  pthread_setspecific(key, malloc(1));
  cells[number] = 1;
  if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD)
    serial++;
  assert(cells[!number]);
  number ? pthread_rwlock_rdlock(&table_lock) : pthread_rwlock_wrlock(&table_lock);
  number ? assert(table <= 1) : (void)table++;
  pthread_rwlock_unlock(&table_lock);
  sem_post(&finished);
  pthread_cleanup_push(clean, &cleaned[number]);
  pthread_exit(argument);
  pthread_cleanup_pop(0);
}

int main(void) {
  pthread_t threads[2];
  pthread_barrier_init(&barrier, NULL, 2);
  sem_init(&finished, 0, 0);
  for (long i = 0; i < 2; i++)
    pthread_create(&threads[i], NULL, work, (void *)i);
  sem_wait(&finished);
  sem_wait(&finished);
  assert(table == 1 && serial == 1);
  for (long i = 0; i < 2; i++) {
    void *result;
    pthread_join(threads[i], &result);
    assert(result == (void *)i && cleaned[i] == 1);
  }
  return 0;
}
