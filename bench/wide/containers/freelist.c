// A first-fit heap with headers splits and joins its blocks.
#include <klee/klee.h>

enum { WORDS = 24, STEPS = 4 };
static short heap[WORDS] = {WORDS}; // a header is a size, negated while the block is in use

static int allocate(int size) {
  for (int at = 0; at < WORDS; at += heap[at] < 0 ? -heap[at] : heap[at]) {
    while (heap[at] > 0 && at + heap[at] < WORDS && heap[at + heap[at]] > 0)
      heap[at] += heap[at + heap[at]];
    if (heap[at] < size)
      continue;
    if (heap[at] > size)
      heap[at + size] = heap[at] - size;
    heap[at] = -size;
    return at;
  }
  return -1;
}

int main(void) {
  unsigned char steps[STEPS];
  int held[2] = {-1, -1};
  klee_make_symbolic(steps, sizeof steps, "steps");
  for (int i = 0; i < STEPS; i++) {
    int *block = &held[steps[i] >> 7];
    if (*block >= 0) {
      klee_assert(heap[*block] < 0);
      heap[*block] = -heap[*block];
    }
    *block = allocate(1 + (steps[i] & 15));
  }
  return 0;
}
