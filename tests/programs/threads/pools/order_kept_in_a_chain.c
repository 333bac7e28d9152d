// The orders differ only in what they leave at a symbolic index, which the cache must not hide.
#include <assert.h>
#include <pthread.h>
#include <tine.h>

enum { THREADS = 5 };
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned char cells[1 << 16];
static int place;

static void *append(void *digit) {
  pthread_mutex_lock(&lock);
  cells[place] = cells[place] * 6 + (long)digit;
  pthread_mutex_unlock(&lock);
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  place = tine_range(0, sizeof cells, "place");
  for (long i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, append, (void *)(i + 1));
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  unsigned char one_order = (unsigned char)((((5 * 6 + 3) * 6 + 4) * 6 + 2) * 6 + 1);
  assert(cells[place] != one_order); // finding: assertion
}
