// An elevator serves calls, and never leaves its shaft.
#include <klee/klee.h>

int main(void) {
  unsigned char calls[5], pending = 0;
  int floor = 0, way = 1, stops = 0;
  klee_make_symbolic(calls, sizeof calls, "calls");
  for (int tick = 0; tick < 10; tick++) {
    if (tick % 2 == 0 && calls[tick / 2] < 6)
      pending |= 1 << calls[tick / 2];
    if (pending >> floor & 1) {
      pending &= ~(1 << floor);
      stops++;
    } else if (pending) {
      if (way > 0 ? !(pending >> floor) : !(pending & ((1 << floor) - 1)))
        way = -way;
      floor += way;
    }
    klee_assert(floor >= 0 && floor < 6);
  }
  return stops;
}
