// Threads wait for each other on a pipe, an eventfd and a signal.
#include "../family.h"

static int ends[2], event, answers[2];

static void *work(void *unused) {
  sigset_t set;
  int number;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  answers[0] = 42;
  write(ends[1], "", 1);
  assert(!sigwait(&set, &number) && number == SIGUSR1);
  answers[1] = 43;
  eventfd_write(event, 1);
  return unused;
}

int main(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &set, NULL);
  pipe(ends);
  event = eventfd(0, 0);
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  char c;
  read(ends[0], &c, 1);
  assert(answers[0] == 42);
  pthread_kill(thread, SIGUSR1);
  assert(poll(&(struct pollfd){event, POLLIN, 0}, 1, 1000) == 1 && answers[1] == 43);
  pthread_join(thread, NULL);
}
