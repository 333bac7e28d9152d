// Only a state that cannot occur divides by zero, so that is no finding.
// verdict: unknown
// incomplete: unproved-loop
// stderr: do not rule out division-by-zero
#include <tine.h>

int main(void) {
  unsigned odd = 1, last = 0;
  while (tine_int("more")) {
    tine_invariant(last <= 100);
    last = 100 / odd;
    odd += 2;
  }
  return 0;
}
