// The first schedule has the use after the free. The other order has a bug of its own.
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static void *use(void *block) {
  int value = *(int *)block; // finding: use-after-free
  assert(value);             // finding: assertion
  return NULL;
}

int main(void) {
  pthread_t thread;
  int *block = calloc(1, sizeof *block);
  pthread_create(&thread, NULL, use, block);
  free(block);
  return pthread_join(thread, NULL);
}
