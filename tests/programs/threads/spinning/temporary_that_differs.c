// Only the temporary tells this loop's turns apart, so it must not be taken to spin.
#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static atomic_int stage, is_done;

static void *watch(void *unused) {
  while (!is_done) {
    int seen[1] = {stage};
    sched_yield();
    assert(!seen[0] || !is_done); // finding: assertion
  }
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, watch, NULL);
  stage = 1;
  is_done = 1;
  return pthread_join(thread, NULL);
}
