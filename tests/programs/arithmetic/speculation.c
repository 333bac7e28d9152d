// The optimiser computes these before their guards. What is thrown away is no finding.
// variants: -O0 | -O2
#include <limits.h>
#include <tine.h>

static volatile int sink;

int main(void) {
  int a = tine_int("a");
  unsigned count = (unsigned)tine_int("count");
  sink = count < 32 ? (int)(1u << count) : 5;
  sink = a < INT_MAX - 10 ? a + 10 : 7;
  sink = a > -1000 && a < 1000 ? a * a : 3;
  sink = count <= 40 && (0x10100000301ull >> count & 1);
  return 0;
}
