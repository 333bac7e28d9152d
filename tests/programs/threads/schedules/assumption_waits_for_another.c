// The first schedule is dropped before the other thread has run.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <tine.h>

static atomic_int flag;

static void *assume_flag(void *unused) {
  tine_assume(flag);
  assert(!flag); // finding: assertion
  return unused;
}

static void *set_flag(void *unused) {
  flag = 1;
  return unused;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, NULL, assume_flag, NULL);
  pthread_create(&second, NULL, set_flag, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  return 0;
}
