// The race is flipped, so its effect is found too.
// variants: -O0 | -m32
#include <assert.h>
#include <pthread.h>

static int counter;

static void *add(void *unused) {
  counter++; // finding: data-race
  return unused;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, NULL, add, NULL);
  pthread_create(&second, NULL, add, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  assert(counter == 2); // finding: assertion
  return 0;
}
