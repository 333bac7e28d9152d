// A child waits for a flag that its parent sets only in its own copy.
#include "../family.h"

static volatile int is_ready;

int main(void) {
  if (!fork()) {
    while (!is_ready) // finding: deadlock
      continue;
    _exit(0);
  }
  is_ready = 1;
  wait(NULL);
}
