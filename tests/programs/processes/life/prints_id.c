// What depends on a child's id is not held against the test.
#include "../family.h"

int main(void) {
  pid_t child = fork();
  if (!child)
    _exit(0);
  printf("%d\n", child);
  return status_of(child);
}
