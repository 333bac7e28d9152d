// The invariant fails in the fourth turn at the earliest.
// variants: -O0 | --jobs 2
#include <tine.h>

int main(void) {
  int sum = 0;
  for (int n = tine_range(0, 31, "n"); n > 0; n = tine_range(0, 31, "n")) {
    tine_invariant(sum >= 0 && sum < 90); // finding: invariant
    sum = sum + n;
  }
  return 0;
}
