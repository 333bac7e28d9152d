// Symbolic values reach code that was compiled for concrete ones, by a call, a load and a return.
// variants: -O0 | -O2 | --enable=jit
#include <tine.h>

static unsigned cells[64];

static unsigned step(unsigned sum, unsigned i) { return sum * 3 + cells[i % 64]; }

static unsigned fold(unsigned sum, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    sum = step(sum, i);
  return sum;
}

int main(void) {
  unsigned sum = 0;
  for (unsigned round = 0; round < 2000; round++) {
    cells[round % 64] = round;
    if (round == 1500)
      sum += fold(tine_range(0, 200, "start"), 2) == 9 * 77 + 3 * cells[0] + cells[1];
    sum += fold(round, 64) & 0;
  }
  cells[63] = tine_range(0, 100, "last");
  tine_assert(sum == 0 || fold(0, 64) - fold(0, 63) * 3 != 42); // finding: assertion
  return 0;
}
