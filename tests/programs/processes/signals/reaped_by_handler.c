// A handler of SIGCHLD reaps two children.
#include "../family.h"

static volatile sig_atomic_t reaped;

static void reap(int number) {
  (void)number;
  while (waitpid(-1, NULL, WNOHANG) > 0)
    reaped++;
}

int main(void) {
  sigset_t blocked, before;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGCHLD);
  sigprocmask(SIG_BLOCK, &blocked, &before);
  signal(SIGCHLD, reap);
  for (int i = 0; i < 2; i++)
    if (!fork())
      _exit(0);
  while (reaped < 2)
    sigsuspend(&before);
}
