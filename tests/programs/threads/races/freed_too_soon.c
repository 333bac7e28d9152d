// The end of a life is flipped with the uses before it.
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static int *block;

static void *use(void *unused) {
  *block = 1; // finding: use-after-free
  return unused;
}

static void *release(void *unused) {
  free(block);
  return unused;
}

int main(void) {
  pthread_t first, second;
  block = malloc(sizeof *block);
  pthread_create(&first, NULL, use, NULL);
  pthread_create(&second, NULL, release, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  return 0;
}
