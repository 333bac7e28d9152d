// A weak exchange may fail on equal values, even before there is a second thread.
// variants: -O0 | -O2
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int early, late, strong;

static void *claim(void *unused) {
  int expected = 0;
  atomic_compare_exchange_strong(&strong, &expected, 1);
  atomic_compare_exchange_weak(&late, &expected, 1);
  return unused;
}

int main(void) {
  pthread_t thread;
  int expected = 0;
  assert(atomic_compare_exchange_weak(&early, &expected, 1)); // finding: assertion
  pthread_create(&thread, NULL, claim, NULL);
  pthread_join(thread, NULL);
  assert(strong);
  assert(late); // finding: assertion
  return 0;
}
