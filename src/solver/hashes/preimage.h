// Finding a key whose hashes have wanted values, by trying keys at random.
#pragma once
#include "solver/context.h"

enum { MOST_KEY_BYTES = 8 };

// Some bits of a term of at most 64 bits.
struct wanted_bits {
  term_t term;
  uint64_t mask, value;
};

// The terms read only the bytes of `key`, whose values are in `*bytes`, least significant first.
// Replaces those with values in their domains that give all the wanted bits, if that is quickly
// done. The result depends only on the arguments, so equal keys stay equal.
bool preimage_find(struct solver *solver, const struct wanted_bits *wanted, size_t count,
                   struct interval key, uint64_t *bytes);
