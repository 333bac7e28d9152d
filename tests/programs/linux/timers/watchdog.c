// An alarm with no handler, or a long one whose handler shares nothing, adds no path.
// paths: 1
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static volatile int work;

static void give_up(int number) { abort(); }

int main(void) {
  alarm(10);
  while (work < 1000)
    work++;
  signal(SIGALRM, give_up);
  while (work)
    work--;
  return alarm(0) > 10;
}
