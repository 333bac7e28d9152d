// A two-way cache counts its hits over a few addresses.
#include <klee/klee.h>

enum { SETS = 4, ACCESSES = 5 };
static struct {
  unsigned tag[2];
  unsigned char valid[2], older;
} sets[SETS];

int main(void) {
  unsigned addresses[ACCESSES];
  int hits = 0;
  klee_make_symbolic(addresses, sizeof addresses, "addresses");
  for (int i = 0; i < ACCESSES; i++) {
    unsigned set = addresses[i] / 16 % SETS, tag = addresses[i] / 16 / SETS, way = 0;
    while (way < 2 && !(sets[set].valid[way] && sets[set].tag[way] == tag))
      way++;
    if (way < 2) {
      hits++;
    } else {
      klee_assert(i == 0 || addresses[i] != addresses[i - 1]);
      way = sets[set].older;
      sets[set].tag[way] = tag;
      sets[set].valid[way] = 1;
    }
    sets[set].older = !way;
  }
  return hits;
}
