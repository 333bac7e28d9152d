// The order of ten children that nothing tells apart is not tried.
// paths: 1
#include "../family.h"

int main(void) {
  int status, count = 0;
  for (int i = 0; i < 10; i++)
    if (!fork())
      _exit(3);
  for (pid_t child; (child = wait(&status)) != -1; count++)
    assert(WEXITSTATUS(status) == 3);
  assert(count == 10);
}
