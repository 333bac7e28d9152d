// Finds and marks runs of free bits.
#include <klee/klee.h>

int main(void) {
  unsigned map;
  unsigned char sizes[2];
  klee_make_symbolic(&map, sizeof map, "map");
  klee_make_symbolic(sizes, sizeof sizes, "sizes");
  unsigned given = 0;
  for (int i = 0; i < 2; i++) {
    unsigned size = 1 + sizes[i] % 8, mask = (1u << size) - 1, at = 0;
    while (at + size <= 32 && map & mask << at)
      at++;
    if (at + size > 32)
      return 1;
    klee_assert(!(given & mask << at));
    given |= mask << at;
    map |= mask << at;
  }
  return 0;
}
