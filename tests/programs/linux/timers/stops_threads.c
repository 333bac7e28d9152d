// Threads spin on a volatile flag that a timer's handler sets, which is neither a race nor a hang.
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t must_stop;

static void ring(int number) { must_stop = 1; }

static void *work(void *unused) {
  while (!must_stop) {
  }
  return NULL;
}

int main(void) {
  pthread_t worker;
  signal(SIGALRM, ring);
  pthread_create(&worker, NULL, work, NULL);
  alarm(1);
  return pthread_join(worker, NULL);
}
