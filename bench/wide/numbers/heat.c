// Concrete work: heat spreads over a plate of doubles.
#include <klee/klee.h>

enum { SIDE = 48, STEPS = 400 };
static double plate[2][SIDE][SIDE];

int main(void) {
  for (int x = 0; x < SIDE; x++)
    plate[0][0][x] = plate[1][0][x] = 100;
  for (int step = 0; step < STEPS; step++) {
    double(*from)[SIDE] = plate[step & 1], (*to)[SIDE] = plate[!(step & 1)];
    for (int y = 1; y < SIDE - 1; y++)
      for (int x = 1; x < SIDE - 1; x++)
        to[y][x] = (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]) / 4;
  }
  klee_assert(plate[0][1][SIDE / 2] > plate[0][5][SIDE / 2] && plate[0][1][SIDE / 2] < 100);
  return 0;
}
