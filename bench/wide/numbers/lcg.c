// Rolls dice with a linear congruential generator.
#include <klee/klee.h>

int main(void) {
  unsigned seed;
  int sixes = 0;
  klee_make_symbolic(&seed, sizeof seed, "seed");
  for (int i = 0; i < 6; i++) {
    seed = seed * 1103515245 + 12345;
    if ((seed >> 16) % 6 == 5)
      sixes++;
  }
  return sixes;
}
