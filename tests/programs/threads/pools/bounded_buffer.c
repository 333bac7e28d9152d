// Producers and consumers share a ring of two places. Every item comes out once.
#include <assert.h>
#include <pthread.h>

#ifndef PAIRS
#define PAIRS 2
#define ITEMS 2
#endif

static pthread_mutex_t lock;
static pthread_cond_t has_room, has_item;
static int ring[2], first, count, sum;

static void *produce(void *unused) {
  for (int item = 1; item <= ITEMS; item++) {
    pthread_mutex_lock(&lock);
    while (count == 2)
      pthread_cond_wait(&has_room, &lock);
    ring[(first + count++) % 2] = item;
    pthread_cond_signal(&has_item);
    pthread_mutex_unlock(&lock);
  }
  return unused;
}

static void *consume(void *unused) {
  for (int i = 0; i < ITEMS; i++) {
    pthread_mutex_lock(&lock);
    while (!count)
      pthread_cond_wait(&has_item, &lock);
    sum += ring[first];
    first = (first + 1) % 2;
    count--;
    pthread_cond_signal(&has_room);
    pthread_mutex_unlock(&lock);
  }
  return unused;
}

int main(void) {
  pthread_t threads[2 * PAIRS];
  for (int i = 0; i < 2 * PAIRS; i++)
    pthread_create(&threads[i], NULL, i % 2 ? produce : consume, NULL);
  for (int i = 0; i < 2 * PAIRS; i++)
    pthread_join(threads[i], NULL);
  assert(sum == PAIRS * ITEMS * (ITEMS + 1) / 2);
}
