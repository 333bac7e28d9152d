// A variable that is never read again keeps a block reachable, even if arithmetic hid its origin.
// variants: --enable merge | --enable prune --disable merge
#include <stdint.h>
#include <stdlib.h>
#include <tine.h>

int main(void) {
  int x = tine_int("x"), y = tine_int("y");
  uintptr_t kept = (uintptr_t)malloc(4) * 2 / 2; // finding: memory-leak
  if (x == 5)
    kept = 0;
  if (y > 3)
    exit(1);
  exit(0);
}
