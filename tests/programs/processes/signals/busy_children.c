// Signals reach children that make no system call.
#include "../family.h"

static volatile sig_atomic_t heard;

static void hear(int number) { heard = number; }

int main(void) {
  int ends[2], has_handler = tine_range(0, 2, "has_handler");
  pipe(ends);
  signal(SIGUSR1, has_handler ? hear : SIG_DFL);
  pid_t child = fork();
  if (!child) {
    write(ends[1], "", 1);
    while (has_handler && !heard)
      continue;
    if (heard)
      _exit(heard);
    for (;;)
      continue;
  }
  char ready;
  read(ends[0], &ready, 1);
  kill(child, SIGUSR1);
  assert(status_of(child) == (has_handler ? SIGUSR1 : -SIGUSR1));
}
