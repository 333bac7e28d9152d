// libc has no races, but the order of calls still matters.
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static int drawn[2];

static void *first_draw(void *unused) {
  drawn[0] = rand();
  return unused;
}

static void *second_draw(void *unused) {
  drawn[1] = rand();
  return unused;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, NULL, first_draw, NULL);
  pthread_create(&second, NULL, second_draw, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  assert(drawn[0] > drawn[1]); // finding: assertion
  return 0;
}
