// A bitmap allocator hands out aligned runs of pages that were free.
#include <klee/klee.h>
#include <stdint.h>

enum { PAGES = 8, REQUESTS = 2 };

static int allocate(uint32_t *map, unsigned count) {
  uint32_t run = (1u << count) - 1;
  for (unsigned at = 0; at + count <= PAGES; at += count)
    if (!(*map & run << at)) {
      *map |= run << at;
      return at;
    }
  return -1;
}

int main(void) {
  uint32_t map, mine = 0;
  uint8_t counts[REQUESTS];
  klee_make_symbolic(&map, sizeof map, "map");
  klee_make_symbolic(counts, sizeof counts, "counts");
  uint32_t before = map;
  for (int i = 0; i < REQUESTS; i++) {
    unsigned count = counts[i] % 4 + 1;
    int at = allocate(&map, count);
    if (at < 0)
      continue;
    uint32_t run = ((1u << count) - 1) << at;
    klee_assert(at % count == 0 && !(run & (mine | before)));
    mine |= run;
  }
  klee_assert((map & ~mine) == before);
  return 0;
}
