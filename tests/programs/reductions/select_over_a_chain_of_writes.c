// A load that meets stores at symbolic offsets may fork, so a side of a branch that has one must
// not be computed as a select. Whether the engine forks there depends on the order of the search.
// variants: --random-seed=1 | --random-seed=2 | --random-seed=3 | --random-seed=4
#include <tine.h>

enum { SIZE = 8, UPDATES = 2 };

int main(void) {
  unsigned char places[UPDATES], amounts[UPDATES], end;
  int tree[SIZE + 1] = {0}, plain[SIZE] = {0}, fast = 0, slow = 0;
  tine_make_symbolic(places, sizeof places, "places");
  tine_make_symbolic(amounts, sizeof amounts, "amounts");
  tine_make_symbolic(&end, 1, "end");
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
  tine_assert(fast == slow);
  return 0;
}
