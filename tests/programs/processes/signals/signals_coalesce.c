// Two children may raise only one SIGCHLD.
#include "../family.h"

static volatile sig_atomic_t heard;

static void hear(int number) { heard += number == SIGCHLD; }

int main(void) {
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = hear, .sa_flags = SA_RESTART}, NULL);
  for (int i = 0; i < 2; i++)
    if (!fork())
      _exit(0);
  while (wait(NULL) > 0)
    continue;
  assert(heard == 2); // finding: assertion
}
