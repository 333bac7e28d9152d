// A first-fit allocator with headers in its arena, under symbolic requests.
#include <klee/klee.h>
static unsigned char arena[128];
static int take(unsigned size) {
  for (unsigned at = 0; at + 2 <= 128; at += 2 + arena[at]) {
    if (arena[at + 1] || arena[at] < size)
      continue;
    if (arena[at] >= size + 4) {
      arena[at + 2 + size] = arena[at] - size - 2;
      arena[at + 3 + size] = 0;
      arena[at] = size;
    }
    arena[at + 1] = 1;
    return at;
  }
  return -1;
}
int main(void) {
  unsigned char sizes[4];
  int got[4];
  klee_make_symbolic(sizes, sizeof sizes, "sizes");
  arena[0] = 126;
  for (int i = 0; i < 4; i++) {
    got[i] = take(sizes[i] & 63);
    if (i == 2 && got[1] >= 0)
      arena[got[1] + 1] = 0;
  }
  return got[3];
}
