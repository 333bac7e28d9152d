// The overflow is real, and so is the negative sum that it leads to.
#include <tine.h>

int main(void) {
  int sum = 0;
  for (int n = tine_int("n"); n > 0; n = tine_int("n")) {
    tine_invariant(sum >= 0); // finding: invariant
    sum = sum + n;            // finding: signed-overflow
  }
  return 0;
}
