// sigprocmask and sa_mask keep a timer's handler out of an update.
#include <assert.h>
#include <signal.h>
#include <sys/time.h>

static volatile int a, b;

static void check(int number) { assert(a == b); }

static void update(int number) {
  a++;
  b++;
}

int main(void) {
  struct sigaction action = {.sa_handler = update};
  sigaddset(&action.sa_mask, SIGALRM);
  sigaction(SIGUSR1, &action, 0);
  signal(SIGALRM, check);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, 0);
  for (int i = 0; i < 3; i++) {
    sigset_t before;
    sigprocmask(SIG_BLOCK, &action.sa_mask, &before);
    update(0);
    sigprocmask(SIG_SETMASK, &before, 0);
    raise(SIGUSR1);
  }
  return 0;
}
