// Nested loops whose inner bound is symbolic too, and whose sum has a closed form.
#include <tine.h>

int main(void) {
  int rows = tine_range(0, 16, "rows"), cells = 0;
  for (int row = 0; row < rows; row++)
    for (int column = row; column < rows; column++)
      cells++;
  tine_assert(2 * cells == rows * (rows + 1));
  return 0;
}
