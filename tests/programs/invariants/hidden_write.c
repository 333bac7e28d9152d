// Only a callee's write through a pointer, and only after many turns, leads to the bug.
#include <tine.h>

static int divisor = 1;

static void tick(unsigned *ticks, int *target) {
  if (++*ticks == 20)
    *target = 0;
}

int main(void) {
  unsigned ticks = 0;
  while (tine_int("more")) {
    tine_invariant(1);
    tick(&ticks, &divisor);
  }
  return 10 / divisor; // finding: division-by-zero
}
