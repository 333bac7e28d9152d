// Both orders of the lock lead to the same state, but only one has made the write that races.
// options: --enable=state-cache
// variants: -DTURN=0 | -DTURN=1
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock;
static int turns, data[3];
static atomic_int arrived;

static int take_turn(void) {
  pthread_mutex_lock(&lock);
  int turn = turns++;
  pthread_mutex_unlock(&lock);
  return turn;
}

static void meet(void) {
  atomic_fetch_add_explicit(&arrived, 1, memory_order_relaxed);
  while (atomic_load_explicit(&arrived, memory_order_relaxed) < 2)
    continue;
  for (int i = 0; i < 2; i++)
    atomic_fetch_add_explicit(&arrived, 1, memory_order_relaxed);
}

static void *write_if_in_turn(void *unused) {
  data[take_turn() == TURN] = 0;
  meet();
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, write_if_in_turn, NULL);
  take_turn();
  meet();
  // The read comes after the last choice of a schedule.
  int is_early = atomic_load_explicit(&arrived, memory_order_relaxed) < 6;
  int seen = data[1 + is_early]; // finding: data-race
  return seen + pthread_join(thread, NULL);
}
