// A request waits while cancellation is disabled. An asynchronous one needs no cancellation point.
// variants: -O0 | -O2
#include <assert.h>
#include <pthread.h>
#include <tine.h>
#include <unistd.h>

static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;
static volatile int debit, credit;

static void *protected(void *unused) {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
  debit = 1;
  usleep(1);
  credit = 1;
  pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
  for (;;)
    pthread_testcancel();
  return unused;
}

static void *spins(void *unused) {
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  for (;;)
    continue;
  return unused;
}

static void *locks(void *unused) {
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  pthread_mutex_lock(&held);
  return unused;
}

static void *cancels_itself(void *unused) {
  pthread_cancel(pthread_self());
  debit = credit = 1;
  pthread_testcancel();
  return unused;
}

static void *tears(void *unused) {
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  debit = 2;
  credit = 2;
  return spins(unused);
}

int main(void) {
  void *(*const functions[])(void *) = {protected, spins, locks, cancels_itself, tears};
  int way = tine_range(0, 5, "way");
  pthread_t thread;
  void *result;
  pthread_mutex_lock(&held);
  pthread_create(&thread, NULL, functions[way], NULL);
  if (way != 3)
    pthread_cancel(thread);
  pthread_join(thread, &result);
  assert(result == PTHREAD_CANCELED);
  assert(debit == credit || way == 4);
  assert(debit == credit); // finding: assertion
}
