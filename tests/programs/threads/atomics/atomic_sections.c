// No thread sees inside another's section, and an assumption in one waits for the others.
// variants: -O0 | -m32
#include <pthread.h>
#include <stdlib.h>

void reach_error(void), __VERIFIER_atomic_begin(void), __VERIFIER_atomic_end(void);
static _Atomic int busy;
static int turn, count;

void __VERIFIER_atomic_add(void) { count = count + 1; }

int __VERIFIER_atomic_take_turn(int own) {
  if (turn != own)
    abort();
  __VERIFIER_atomic_add();
  return ++turn;
}

static void *work(void *unused) {
  __VERIFIER_atomic_begin();
  busy = 1;
  __VERIFIER_atomic_add();
  busy = 0;
  __VERIFIER_atomic_end();
  __VERIFIER_atomic_take_turn(0);
  return unused;
}

int main(void) {
  pthread_t thread;
  __VERIFIER_atomic_begin();
  pthread_create(&thread, NULL, work, NULL);
  count = 1;
  __VERIFIER_atomic_end();
  if (busy)
    reach_error();
  __VERIFIER_atomic_take_turn(1);
  pthread_join(thread, NULL);
  if (count != 4)
    reach_error();
  reach_error(); // finding: assertion
}
