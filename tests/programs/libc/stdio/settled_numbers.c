// Which places of a number are printed may be settled while they wait in stdout's buffer.
// options: --tests all
// paths: 4
#include <stdio.h>
#include <tine.h>

int main(void) {
  signed char small;
  TINE_SYMBOLIC(small);
  printf("[%d|%*d|%-5u]\n", small, 8, small, (unsigned char)small);
  if (small < 0)
    puts("negative");
  else if (small < 10)
    puts("one digit");
  else if (small < 100)
    puts("two digits");
  return 0;
}
