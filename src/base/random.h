// Seeded random numbers (SplitMix64). Any seed will do.
#pragma once
#include <stdint.h>

struct random {
  uint64_t state;
};

static inline uint64_t random_next(struct random *random) {
  uint64_t z = random->state += 0x9E3779B97F4A7C15U;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
  z = (z ^ z >> 27) * 0x94D049BB133111EBU;
  return z ^ z >> 31;
}

// Uniform in [0, bound).
static inline uint64_t random_below(struct random *random, uint64_t bound) {
  return (uint64_t)((unsigned __int128)random_next(random) * bound >> 64);
}
