// A Fenwick tree's prefix sums agree with those of a plain array.
#include <klee/klee.h>

enum { SIZE = 8, UPDATES = 2 };

int main(void) {
  unsigned char places[UPDATES], amounts[UPDATES], end;
  int tree[SIZE + 1] = {0}, plain[SIZE] = {0}, fast = 0, slow = 0;
  klee_make_symbolic(places, sizeof places, "places");
  klee_make_symbolic(amounts, sizeof amounts, "amounts");
  klee_make_symbolic(&end, 1, "end");
  if (end > SIZE)
    return 1;
  for (int i = 0; i < UPDATES; i++) {
    plain[places[i] % SIZE] += amounts[i];
    for (int at = places[i] % SIZE + 1; at <= SIZE; at += at & -at)
      tree[at] += amounts[i];
  }
  for (int at = end; at; at &= at - 1)
    fast += tree[at];
  for (int at = 0; at < end; at++)
    slow += plain[at];
  klee_assert(fast == slow);
  return 0;
}
