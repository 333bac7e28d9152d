// The count is always even, so it never is 7; but the invariant does not say so.
// incomplete: unproved-loop
// stderr: is not inductive
// stderr: in a turn from count = 5 to count = 7
#include <tine.h>

int main(void) {
  unsigned count = 0;
  while (tine_int("more")) {
    tine_invariant(count != 7); // finding: invariant
    count += 2;
  }
  return 0;
}
