// A pointer beyond its array is one finding: at the access if there is one, and else where it is
// made. variants: -O0 | -m32
#include <tine.h>

static int shared[4];

int main(void) {
  char buffer[8] = "";
  int n = tine_range(0, 10, "n"), *slot;
  switch (tine_range(0, 5, "choice")) {
  case 0: return buffer + n > buffer + sizeof buffer; // finding: pointer-overflow
  case 1:
    slot = &shared[n]; // finding: pointer-overflow
    return n < 4 ? *slot : 0;
  case 2:
    for (char *at = buffer, *end = buffer + n; at < end; at++)
      *at = 1; // finding: out-of-bounds
    return 0;
  case 3: slot = shared + n; return *slot; // finding: out-of-bounds
  default: return n <= 8 && buffer + n == &buffer[8];
  }
}
