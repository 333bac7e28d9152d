// A variable-length array is declared before its length is tested, and the length can be zero.
#include <tine.h>
int main(void) {
  int count = tine_range(0, 5, "count");
  int scores[count]; // finding: invalid-vla-size
  if (count == 0)
    return 0;
  scores[0] = 1;
  return scores[0] - 1;
}
