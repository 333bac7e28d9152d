// A loop with no point in it still lets the other thread run.
#include <assert.h>
#include <pthread.h>

static volatile int stop;

static void *poll_flag(void *unused) {
  while (!stop)
    continue;
  return unused;
}

static void *set_flag(void *unused) {
  stop = 1; // finding: data-race
  return unused;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, NULL, poll_flag, NULL);
  pthread_create(&second, NULL, set_flag, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  return 0;
}
