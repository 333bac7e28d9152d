// Clang computes these itself, or narrows their operands, before Tine sees them.
// variants: -O0 | -m32
// stderr: 2592000 * 1000 overflows a signed 32-bit integer
// stderr: a 32-bit value is shifted by 4294967296
#include <limits.h>
#include <stdio.h>
#include <tine.h>

int main(void) {
  const int days = 30, least = INT_MIN;
  unsigned long long count = 1ULL << 32;
  int choice = tine_range(0, 7, "choice");
  switch (choice) {
  case 0: return printf("%d\n", days * 24 * 60 * 60 * 1000) < 0; // finding: signed-overflow
  case 1: return printf("%d\n", least - 1) < 0;                  // finding: signed-overflow
  case 2: return printf("%d\n", choice + (INT_MAX - 1)) < 0;     // finding: signed-overflow
  case 3: return printf("%u\n", 1U << count) < 0;                // finding: invalid-shift
  case 4: return printf("%u\n", 1U << (unsigned)count) < 0;
  case 5: return printf("%u\n", 1U << (count >> 30)) < 0;
  default: return printf("%d\n", choice * days) < 0;
  }
}
