// Checks the rows, columns and boxes of a four by four grid with masks.
#include <klee/klee.h>

int main(void) {
  unsigned char grid[16];
  unsigned rows[4] = {0}, columns[4] = {0}, boxes[4] = {0};
  klee_make_symbolic(grid, sizeof grid, "grid");
  for (int i = 0; i < 16; i++) {
    if (grid[i] < 1 || grid[i] > 4)
      return 1;
    unsigned bit = 1u << grid[i], box = i / 8 * 2 + i % 4 / 2;
    if (rows[i / 4] & bit || columns[i % 4] & bit || boxes[box] & bit)
      return 2;
    rows[i / 4] |= bit, columns[i % 4] |= bit, boxes[box] |= bit;
  }
  klee_assert(grid[0] + grid[1] + grid[4] + grid[5] == 10);
  return 0;
}
