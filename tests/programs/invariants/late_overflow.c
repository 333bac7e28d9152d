// The proof meets the overflow first, and must leave its check to the run.
#include <limits.h>
#include <tine.h>

int main(void) {
  int level = INT_MAX - 10, turns = 0;
  while (tine_int("more") && level++ > 0) { // finding: signed-overflow
    tine_invariant(turns >= 0 && turns < 4);
    turns = (turns + 1) % 4;
  }
  return 0;
}
