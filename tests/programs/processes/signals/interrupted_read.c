// The signal may come while the parent waits, although the byte follows it.
#include "../family.h"

static void ignore(int signal) { (void)signal; }

int main(void) {
  int ends[2];
  char byte;
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore}, NULL);
  pipe(ends);
  if (!fork()) {
    kill(getppid(), SIGUSR1);
    write(ends[1], "x", 1);
    _exit(0);
  }
  assert(read(ends[0], &byte, 1) == 1); // finding: assertion
  wait(NULL);
}
