// All that follows from one unset seed is one finding, at its first use.
// variants: -O0 | -m32
// stderr: the value comes from the variable 'seed'
#include <stdio.h>
#include <string.h>

static unsigned state[4], table[16];

static unsigned next(void) {
  state[0] = state[0] * 1103515245U + state[3];
  return state[0] >> 8;
}

int main(void) {
  unsigned seed[4], total = 0;
  memcpy(state, seed, sizeof seed);
  if (next() & 1) // finding: uninitialised-read
    total++;
  total += table[next() % 16];
  for (unsigned i = 0; i < next() % 4; i++)
    total++;
  printf("%u %u\n", total, next());
  return 0;
}
