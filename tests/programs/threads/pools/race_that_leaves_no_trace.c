// Both orders of the lock lead to the same state, but only the second has made the write.
// options: --enable=state-cache
// variants: -DTURN=0 | -DTURN=1
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock;
static int turns, data;
static atomic_int arrived;

static int take_turn(void) {
  pthread_mutex_lock(&lock);
  int turn = turns++;
  pthread_mutex_unlock(&lock);
  return turn;
}

static int *meet(void) {
  atomic_fetch_add_explicit(&arrived, 1, memory_order_relaxed);
  while (atomic_load_explicit(&arrived, memory_order_relaxed) < 2)
    continue;
  return &data;
}

static void *write_if_in_turn(void *unused) {
  if (take_turn() == TURN)
    data = 0;
  meet();
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, write_if_in_turn, NULL);
  take_turn();
  int seen = *meet(); // finding: data-race
  return seen + pthread_join(thread, NULL);
}
