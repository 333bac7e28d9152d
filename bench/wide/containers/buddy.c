// A buddy allocator gives blocks that do not overlap.
#include <klee/klee.h>

enum { UNITS = 16, REQUESTS = 4 };
static unsigned char longest[2 * UNITS];

static int allocate(unsigned wanted) {
  unsigned size = 1, node = 1, span = UNITS;
  while (size < wanted)
    size *= 2;
  if (longest[1] < size)
    return -1;
  for (; span != size; span /= 2)
    node = 2 * node + (longest[2 * node] < size);
  longest[node] = 0;
  int offset = node * span - UNITS;
  while (node /= 2)
    longest[node] =
        longest[2 * node] > longest[2 * node + 1] ? longest[2 * node] : longest[2 * node + 1];
  return offset;
}

int main(void) {
  unsigned char sizes[REQUESTS], owner[UNITS] = {0};
  klee_make_symbolic(sizes, sizeof sizes, "sizes");
  for (unsigned node = 1, span = 2 * UNITS; node < 2 * UNITS; node++) {
    span >>= !(node & (node - 1));
    longest[node] = span;
  }
  for (int i = 0; i < REQUESTS; i++) {
    int offset = sizes[i] <= UNITS ? allocate(sizes[i]) : -1;
    for (int j = 0; offset >= 0 && j < sizes[i]; j++)
      klee_assert(!owner[offset + j]++);
  }
  return 0;
}
