// Two invariants at one head, and a loop in a loop.
// variants: -O0 | -m32
#include <assert.h>
#include <tine.h>

int main(void) {
  int rows = tine_range(0, 1000000, "rows"), columns = tine_range(0, 1000, "columns");
  int row, cells = 0;
  for (row = 0; row < rows; row++) {
    tine_invariant(row >= 0);
    tine_invariant(cells >= 0 && cells <= 5000);
    int column = 0;
    for (; column < columns; column++) {
      tine_invariant(column >= 0 && cells >= 0 && cells <= 5000);
      if (cells < 5000)
        cells++;
    }
    assert(column == columns);
  }
  assert(row == rows && cells <= 5000);
  return 0;
}
