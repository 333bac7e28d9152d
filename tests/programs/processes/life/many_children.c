// The numbers of processes that have been waited for are used again.
// paths: 1
#include "../family.h"

int main(void) {
  for (int i = 0; i < 200; i++) {
    pid_t child = fork();
    if (!child)
      _exit(i);
    assert(status_of(child) == i);
  }
}
