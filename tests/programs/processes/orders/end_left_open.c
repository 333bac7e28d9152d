// The parent keeps the writing end, so it never sees the end of the stream.
#include "../family.h"

int main(void) {
  int ends[2];
  pipe(ends);
  if (!fork()) {
    write(ends[1], "a", 1);
    _exit(0);
  }
  char c;
  while (read(ends[0], &c, 1) == 1) // finding: deadlock
    continue;
  wait(NULL);
}
