// Loops that wait by spinning end, and keep their threads apart.
// variants: -O0 | -O2
#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_flag flag = ATOMIC_FLAG_INIT;
static atomic_int word, started;
static int counter, total, done;

static void *work(void *unused) {
  while (!started)
    sched_yield();
  while (atomic_flag_test_and_set(&flag))
    continue;
  counter++;
  atomic_flag_clear(&flag);
  for (int expected = 0; !atomic_compare_exchange_weak(&word, &expected, 1);)
    expected = 0;
  total++;
  word = 0;
  pthread_mutex_lock(&lock);
  done++;
  pthread_mutex_unlock(&lock);
  return unused;
}

int main(void) {
  pthread_t thread;
  for (int i = 0; i < 2; i++) {
    pthread_create(&thread, NULL, work, NULL);
    pthread_detach(thread);
  }
  started = 1;
  for (int seen = 0; seen < 2; usleep(100)) {
    pthread_mutex_lock(&lock);
    seen = done;
    pthread_mutex_unlock(&lock);
  }
  assert(counter == 2 && total == 2);
  return 0;
}
