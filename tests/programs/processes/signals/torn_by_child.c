// A child's signal can come in the middle of an update, but not of one that has blocked it.
#include "../family.h"

static volatile int first, second, third, fourth;

static void check(int number) {
  assert(third == fourth && number == SIGUSR1);
  assert(first == second); // finding: assertion
}

int main(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  signal(SIGUSR1, check);
  if (!fork())
    _exit(kill(getppid(), SIGUSR1));
  sigprocmask(SIG_BLOCK, &set, NULL);
  third++;
  fourth++;
  sigprocmask(SIG_UNBLOCK, &set, NULL);
  first++;
  second++;
  wait(NULL);
}
