// An offset that wraps is out of bounds where it is accessed, and else a pointer overflow.
// variants: -O0 | -m32
#include <stddef.h>
#include <stdint.h>
#include <tine.h>

int main(void) {
  int table[4] = {0}, *middle = table + 2, *none = NULL, *moved;
  size_t n;
  TINE_SYMBOLIC(n);
  switch (tine_range(0, 7, "choice")) {
  case 0: return n > 3 && n * sizeof *table < sizeof table ? table[n] : 0; // finding: out-of-bounds
  case 1: moved = table + n; return *moved;                                // finding: out-of-bounds
  case 2: return n == SIZE_MAX && middle + n < middle; // finding: pointer-overflow
  case 3: return n == SIZE_MAX && middle - n > middle; // finding: pointer-overflow
  case 4: return n < 2 && none + n != NULL;            // finding: pointer-overflow
  case 5: return n == SIZE_MAX ? middle[(ptrdiff_t)n] : 0;
  default: return n < 3 ? *(middle - n) : 0;
  }
}
