// Nothing is left of these operations on constants but their results.
// options: --cflag=-w
#include <tine.h>

int main(void) {
  const int zero = 0, wide = 40;
  volatile int result = 0;
  switch (tine_range(0, 7, "choice")) {
  case 0: result = 10 / zero; break; // finding: division-by-zero
  case 1: result = 1 << wide; break; // finding: invalid-shift
  case 2: result = 1 << 31; break;   // finding: signed-overflow
  case 3: result = -1 << 2; break;   // finding: signed-overflow
  case 4: result = (int)1e30; break; // finding: float-cast-overflow
  case 6: result = result ? 1 << 31 : 0; break;
  case 5: result = (int)(1U << 31) + (1 << 30); break;
  }
  return 0;
}
