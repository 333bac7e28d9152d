// A read-write lock made of a mutex and a condition variable. No reader sees half of a write.
#include <assert.h>
#include <pthread.h>

enum { READERS = 3, WRITERS = 2 };

static pthread_mutex_t lock;
static pthread_cond_t is_free;
static int readers, is_written, left, right;

static void *reader(void *unused) {
  pthread_mutex_lock(&lock);
  while (is_written)
    pthread_cond_wait(&is_free, &lock);
  readers++;
  pthread_mutex_unlock(&lock);
  assert(left == right);
  pthread_mutex_lock(&lock);
  if (!--readers)
    pthread_cond_broadcast(&is_free);
  pthread_mutex_unlock(&lock);
  return unused;
}

static void *writer(void *unused) {
  pthread_mutex_lock(&lock);
  while (is_written || readers)
    pthread_cond_wait(&is_free, &lock);
  is_written = 1;
  pthread_mutex_unlock(&lock);
  right = ++left;
  pthread_mutex_lock(&lock);
  is_written = 0;
  pthread_cond_broadcast(&is_free);
  pthread_mutex_unlock(&lock);
  return unused;
}

int main(void) {
  pthread_t threads[READERS + WRITERS];
  for (int i = 0; i < READERS + WRITERS; i++)
    pthread_create(&threads[i], NULL, i < READERS ? reader : writer, NULL);
  for (int i = 0; i < READERS + WRITERS; i++)
    pthread_join(threads[i], NULL);
  assert(left == WRITERS);
}
