// Word-parallel bit counting, reversal and rounding agree with their plain loops.
#include <klee/klee.h>
#include <stdint.h>

static unsigned count(uint32_t x) {
  x -= x >> 1 & 0x55555555;
  x = (x & 0x33333333) + (x >> 2 & 0x33333333);
  return ((x + (x >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

static uint32_t reverse(uint32_t x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
  x = (x & 0x00ff00ff) << 8 | (x >> 8 & 0x00ff00ff);
  return x << 16 | x >> 16;
}

int main(void) {
  uint32_t x, reversed = 0, ones = 0, width = 0;
  klee_make_symbolic(&x, sizeof x, "x");
  for (int i = 0; i < 32; i++) {
    ones += x >> i & 1;
    reversed = reversed << 1 | (x >> i & 1);
  }
  klee_assert(count(x) == ones);
  klee_assert(reverse(x) == reversed);
  uint32_t smeared = x;
  for (int shift = 1; shift < 32; shift *= 2)
    smeared |= smeared >> shift;
  for (uint32_t rest = x; rest; rest >>= 1)
    width++;
  klee_assert(count(smeared) == width);
  return 0;
}
