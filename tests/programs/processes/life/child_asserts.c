// What a child reads from a pipe is its parent's input.
#include "../family.h"

int main(void) {
  int ends[2];
  pipe(ends);
  unsigned char byte = 0, secret = tine_range(0, 256, "secret");
  if (!fork()) {
    read(ends[0], &byte, 1);
    assert(byte != 77); // finding: assertion
    _exit(0);
  }
  write(ends[1], &secret, 1);
  wait(NULL);
}
