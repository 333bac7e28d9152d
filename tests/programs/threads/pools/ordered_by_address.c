// The addresses of blocks show the order in which the threads allocated them.
// options: --enable=symmetry,state-cache
// replay: no
#include <assert.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
int *p[4], k;
void *w(void *a) {
  pthread_mutex_lock(&m);
  p[(long)a] = malloc(4);
  pthread_mutex_unlock(&m);
  pthread_mutex_lock(&m);
  k++;
  pthread_mutex_unlock(&m);
  return 0;
}
int main(void) {
  pthread_t t[4];
  for (long i = 0; i < 4; i++)
    pthread_create(t + i, 0, w, (void *)i);
  for (int i = 0; i < 4; i++)
    pthread_join(t[i], 0);
  uintptr_t a = (uintptr_t)p[0], b = (uintptr_t)p[1], c = (uintptr_t)p[2], d = (uintptr_t)p[3];
  assert(!(a > b && b > c && c > d)); // finding: assertion
  for (int i = 0; i < 4; i++)
    free(p[i]);
}
