// Fixed-point alpha blending rounds exactly and stays between its two colours.
#include <klee/klee.h>
#include <stdint.h>

static unsigned divide_by_255(unsigned x) {
  x += 128;
  return (x + (x >> 8)) >> 8;
}

int main(void) {
  uint8_t front, back, alpha;
  klee_make_symbolic(&front, 1, "front");
  klee_make_symbolic(&back, 1, "back");
  klee_make_symbolic(&alpha, 1, "alpha");
  unsigned opacity = (alpha & 15) * 17;
  unsigned sum = front * opacity + back * (255 - opacity), mixed = divide_by_255(sum);
  klee_assert(mixed == (sum + 127) / 255);
  if (front < back)
    klee_assert(front <= mixed && mixed <= back);
  else
    klee_assert(back <= mixed && mixed <= front);
  return 0;
}
