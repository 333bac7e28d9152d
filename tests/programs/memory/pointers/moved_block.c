// A pointer into a block can follow the block when realloc moves it.
// variants: -O0 | -O2 | -m32
#include <stdint.h>
#include <stdlib.h>
#include <tine.h>

int main(void) {
  int *block = calloc(4, sizeof *block), *cursor = block + tine_range(0, 4, "index");
  *cursor = 7;
  int *moved = realloc(block, 64 * sizeof *block);
  cursor += ((intptr_t)moved - (intptr_t)block) / (intptr_t)sizeof *block;
  tine_assert(*cursor == 7);
  free(moved);
  return 0;
}
