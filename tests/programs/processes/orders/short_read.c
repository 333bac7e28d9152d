// One read need not get two writes.
#include "../family.h"

int main(void) {
  int ends[2];
  pipe(ends);
  if (!fork()) {
    write(ends[1], "abc", 3);
    write(ends[1], "def", 3);
    _exit(0);
  }
  char text[6];
  long count = read(ends[0], text, sizeof text);
  wait(NULL);
  assert(count == 6); // finding: assertion
}
