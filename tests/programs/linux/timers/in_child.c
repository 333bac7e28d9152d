// A child has none of its parent's timers, and its own interrupts it.
#include <assert.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int a, b;

static void check(int number) { assert(a == b); } // finding: assertion

int main(void) {
  alarm(100);
  if (fork())
    return wait(NULL) < 0;
  assert(alarm(0) == 0);
  signal(SIGALRM, check);
  alarm(1);
  a++;
  b++;
  return 0;
}
