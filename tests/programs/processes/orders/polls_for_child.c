// Loops that ask again, with and without a sleep, end when the child does.
#include "../family.h"

int main(void) {
  for (int sleeps = 0; sleeps < 4; sleeps++) {
    pid_t child = fork();
    if (!child)
      _exit(sleeps & 2 ? usleep(5000) : 0);
    while (!waitpid(child, NULL, WNOHANG))
      if (sleeps & 1)
        usleep(1000);
  }
  assert(!"reached"); // finding: assertion
}
