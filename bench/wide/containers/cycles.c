// The cycles of a permutation cover each of its places once.
#include <klee/klee.h>

enum { SIZE = 6 };

int main(void) {
  unsigned char next[SIZE], taken[SIZE] = {0}, seen[SIZE] = {0};
  klee_make_symbolic(next, sizeof next, "next");
  for (int i = 0; i < SIZE; i++)
    if (next[i] >= SIZE || taken[next[i]]++)
      return 1;
  int total = 0;
  for (int start = 0; start < SIZE; start++)
    for (int at = start; !seen[at]; at = next[at]) {
      seen[at] = 1;
      total++;
    }
  klee_assert(total == SIZE);
  return 0;
}
