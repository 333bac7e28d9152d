// stderr: thread 1 spins for ever
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int go;

static void *await(void *unused) {
  while (go != 1) // finding: deadlock
    continue;
  return unused;
}

static void *pulse(void *unused) {
  go = 1;
  go = 2;
  return unused;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, NULL, await, NULL);
  pthread_create(&second, NULL, pulse, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  return 0;
}
