// The sequences of glibc's rand, random and rand_r.
//
// random() is an additive feedback generator: word i is the sum of words i-3 and i-31, and its top
// 31 bits are the result.
#include <stdint.h>
#include <stdlib.h>

enum { DEGREE = 31, SEPARATION = 3, DISCARDED = 10 * DEGREE, DEFAULT_SEED = 1 };

static uint32_t words[DEGREE];
static unsigned rear;
static int seeded;

static uint32_t step(void) {
  uint32_t sum = words[(rear + SEPARATION) % DEGREE] += words[rear];
  rear = (rear + 1) % DEGREE;
  return sum >> 1;
}

// Park and Miller's generator, by Schrage's method.
static int32_t next_seed(int32_t seed) {
  int32_t next = 16807 * (seed % 127773) - 2836 * (seed / 127773);
  return next < 0 ? next + INT32_MAX : next;
}

void srandom(unsigned seed) {
  words[0] = seed ? seed : DEFAULT_SEED;
  for (int i = 1; i < DEGREE; i++)
    words[i] = next_seed((int32_t)words[i - 1]);
  rear = 0;
  seeded = 1;
  for (int i = 0; i < DISCARDED; i++)
    step();
}
weak_alias(srandom, srand);

long random(void) {
  if (!seeded)
    srandom(DEFAULT_SEED);
  return (long)step();
}

int rand(void) { return (int)random(); }

static unsigned next_bits(unsigned *state, int count) {
  *state = *state * 1103515245 + 12345;
  return (*state >> 16) & ((1U << count) - 1);
}

int rand_r(unsigned *state) {
  unsigned result = next_bits(state, 11);
  result = result << 10 | next_bits(state, 10);
  return (int)(result << 10 | next_bits(state, 10));
}
