// Only the inputs whose elements are the same race.
#include <assert.h>
#include <pthread.h>
#include <string.h>
#include <tine.h>

static int table[4], place;

static void *at_input(void *unused) {
  table[place] = 1;
  table[place / 2] = 1;
  return unused;
}

static void *at_three(void *unused) {
  memset(&table[3], 0, sizeof *table); // finding: data-race
  return unused;
}

int main(void) {
  pthread_t first, second;
  place = tine_range(0, 4, "place");
  pthread_create(&first, NULL, at_input, NULL);
  pthread_create(&second, NULL, at_three, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  return 0;
}
