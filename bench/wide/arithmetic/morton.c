// Interleaving bits by masks agrees with a loop, and keeps the order.
#include <klee/klee.h>

static unsigned spread(unsigned x) {
  x = (x | x << 8) & 0x00FF00FF;
  x = (x | x << 4) & 0x0F0F0F0F;
  x = (x | x << 2) & 0x33333333;
  return (x | x << 1) & 0x55555555;
}

int main(void) {
  unsigned short x, y;
  unsigned slow = 0;
  klee_make_symbolic(&x, sizeof x, "x");
  klee_make_symbolic(&y, sizeof y, "y");
  for (int i = 0; i < 16; i++) {
    if (i < 10 && x >> i & 1)
      slow |= 1u << 2 * i;
    slow |= (y >> i & 1u) << (2 * i + 1);
  }
  klee_assert(slow == (spread(x & 1023) | spread(y) << 1));
  if (x < y)
    klee_assert(spread(x) < spread(y));
  return 0;
}
