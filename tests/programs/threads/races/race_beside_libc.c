// Two calls of libc order their threads in one schedule, but not in the other.
#include <pthread.h>
#include <stdlib.h>

static int shared;

static void *set_then_draw(void *unused) {
  shared = 1;
  rand();
  return unused;
}

static void *draw_then_set(void *unused) {
  rand();
  shared = 2; // finding: data-race
  return unused;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, NULL, set_then_draw, NULL);
  pthread_create(&second, NULL, draw_then_set, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  return 0;
}
