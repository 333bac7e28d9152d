// Concrete work: backtracking counts the ways to place ten queens.
#include <klee/klee.h>

enum { SIDE = 10 };
static int columns[SIDE];

static int attacked(int row, int column) {
  for (int above = 0; above < row; above++) {
    int apart = columns[above] - column;
    if (apart == 0 || apart == row - above || apart == above - row)
      return 1;
  }
  return 0;
}

static int place(int row) {
  if (row == SIDE)
    return 1;
  int ways = 0;
  for (int column = 0; column < SIDE; column++)
    if (!attacked(row, column)) {
      columns[row] = column;
      ways += place(row + 1);
    }
  return ways;
}

int main(void) {
  klee_assert(place(0) == 724);
  return 0;
}
