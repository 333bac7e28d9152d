// A child of vfork writes its parent's memory, and goes first.
#include "../family.h"

int main(void) {
  volatile int failure = 0;
  pid_t child = vfork();
  if (!child) {
    execl("./missing", "missing", NULL);
    failure = errno;
    _exit(127);
  }
  assert(failure == ENOENT && status_of(child) == 127);
}
