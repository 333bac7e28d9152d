// The first schedule ends at the assumption, before the other thread has touched anything.
#include <pthread.h>
#include <tine.h>

static int flag;

static void *set(void *unused) {
  flag = 1; // finding: data-race
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, set, NULL);
  tine_assume(flag);
  return pthread_join(thread, NULL);
}
