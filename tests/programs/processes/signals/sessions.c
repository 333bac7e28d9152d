// A child leads a session, and a group is signalled as a whole.
#include "../family.h"

int main(void) {
  int ends[2];
  pipe(ends);
  pid_t child = fork();
  if (!child) {
    assert(setsid() == getpid() && getpgrp() == getpid() && setsid() == -1);
    fork();
    write(ends[1], "", 1);
    for (;;)
      pause();
  }
  close(ends[1]);
  char c;
  assert(read(ends[0], &c, 1) == 1 && read(ends[0], &c, 1) == 1);
  assert(getsid(child) == child && !kill(-child, SIGKILL));
  assert(read(ends[0], &c, 1) == 0 && status_of(child) == -SIGKILL);
}
