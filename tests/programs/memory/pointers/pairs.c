// Pointers into different objects have no order and no distance, but their addresses do.
// variants: -O0 | -m32
// options: --cflag=-w
#include <stdint.h>
#include <stdlib.h>
#include <tine.h>

static int shared[4];

int main(void) {
  struct {
    int first[2], second[2], last;
  } own;
  int *block = malloc(16);
  volatile long result = 0;
  switch (tine_range(0, 7, "choice")) {
  case 0: result = block - shared; break;     // finding: invalid-pointer-pair
  case 1: result = own.first <= block; break; // finding: invalid-pointer-pair
  case 2:
    if (block > shared) // finding: invalid-pointer-pair
      result = 1;
    break;
  case 3: result = (char *)block - (char *)&own; break; // finding: invalid-pointer-pair
  case 4:
    result = (uintptr_t)block - (uintptr_t)shared + ((uintptr_t)block < (uintptr_t)shared);
    break;
  case 5: result = (own.second - own.first) + (own.first < own.second) + (block == shared); break;
  }
  free(block);
  return 0;
}
