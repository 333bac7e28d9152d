// Objects that each turn makes anew do not keep a waiting loop from being seen as one.
// variants: -O0 | -O2 | -m32
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

static atomic_int ready;

static void *wait_for_it(void *unused) {
  while (!ready) {
    struct timespec pause = {0, 1000};
    printf("%s\n", "waiting");
    printf("for %ld ns\n", pause.tv_nsec);
    nanosleep(&pause, NULL);
  }
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, wait_for_it, NULL);
  ready = 1;
  return pthread_join(thread, NULL);
}
