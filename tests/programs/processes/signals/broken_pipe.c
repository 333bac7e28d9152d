// A writer in a pipeline dies of SIGPIPE, which is no fault.
#include "../family.h"

int main(void) {
  int ends[2];
  pipe(ends);
  pid_t child = fork();
  if (!child) {
    close(ends[0]);
    static char block[30000];
    for (;;)
      write(ends[1], block, sizeof block);
  }
  char c;
  read(ends[0], &c, 1);
  close(ends[0]);
  assert(status_of(child) == -SIGPIPE);
}
