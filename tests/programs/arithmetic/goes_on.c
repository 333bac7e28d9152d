// After an overflow or a long shift, the path has the value that the processor gives.
#include <limits.h>
#include <stdlib.h>
#include <tine.h>

int main(void) {
  int a = tine_range(1, INT_MAX, "a"), count = tine_range(0, 40, "count");
  int sum = a + 100;          // finding: signed-overflow
  unsigned bit = 1u << count; // finding: invalid-shift
  if (sum == INT_MIN + 5 && count > 31 && bit == 8)
    abort(); // finding: abort
  return 0;
}
