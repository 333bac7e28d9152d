// Each philosopher takes the fork with the lower number first, so none starves.
#include <assert.h>
#include <pthread.h>

#ifndef SEATS
#define SEATS 3
#define MEALS 3
#endif

static pthread_mutex_t forks[SEATS];
static int uses[SEATS];

static void *dine(void *seat) {
  long left = (long)seat, right = (left + 1) % SEATS;
  long first = left < right ? left : right, second = left + right - first;
  for (int meal = 0; meal < MEALS; meal++) {
    pthread_mutex_lock(&forks[first]);
    pthread_mutex_lock(&forks[second]);
    uses[first]++, uses[second]++;
    pthread_mutex_unlock(&forks[second]);
    pthread_mutex_unlock(&forks[first]);
  }
  return NULL;
}

int main(void) {
  pthread_t threads[SEATS];
  for (long i = 0; i < SEATS; i++)
    pthread_create(&threads[i], NULL, dine, (void *)i);
  for (int i = 0; i < SEATS; i++)
    pthread_join(threads[i], NULL);
  for (int i = 0; i < SEATS; i++)
    assert(uses[i] == 2 * MEALS);
}
