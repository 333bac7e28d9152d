// A negative int that is made unsigned is a huge offset, which wraps.
#include <stddef.h>
#include <tine.h>

int main(void) {
  char bytes[4], *middle = bytes + 2;
  int step = tine_range(-1, 2, "step");
  char *signed_sum = middle + step;
  return middle + (size_t)step > signed_sum; // finding: pointer-overflow
}
