// Each fault is at its own line, optimised or not, and the harmless ones hide nothing behind them.
// variants: -O0 | -O2 | -m32
#include <limits.h>
#include <stdlib.h>
#include <tine.h>

static volatile long long sink;

int main(void) {
  int a = tine_int("a"), b = tine_int("b");
  switch (tine_int("which")) {
  case 0: sink = a + b; break;            // finding: signed-overflow
  case 1: sink = a - 1; break;            // finding: signed-overflow
  case 2: sink = a * 8; break;            // finding: signed-overflow
  case 3: sink = -a; break;               // finding: signed-overflow
  case 4: sink = a / (b | 1); break;      // finding: signed-overflow
  case 5: sink = 7u % (unsigned)b; break; // finding: division-by-zero
  case 6: sink = 5u << b; break;          // finding: invalid-shift
  case 7: sink = (long long)a * b; break;
  case 8: sink = (unsigned)a * (unsigned)b; break;
  }
  return 0;
}
