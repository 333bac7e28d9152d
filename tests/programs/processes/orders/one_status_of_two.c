// Only the first wait asks for a status, and it may get either child's.
#include "../family.h"

int main(void) {
  if (!fork())
    _exit(0);
  if (!fork())
    _exit(1);
  int status;
  wait(&status);
  assert(!status); // finding: assertion
  wait(NULL);
}
