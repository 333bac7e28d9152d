// Guesses at an operand's value that would give an operation a wanted result. Nothing rests on a
// guess being right: the search evaluates whatever comes of it.
#pragma once
#include "base/random.h"
#include "term/node.h"

struct inversion {
  const struct term_node *node;
  unsigned side;       // the operand to change
  unsigned width;      // its width
  uint64_t own, other; // its value, and that of the other operand
  uint64_t wanted;
  bool is_bold; // the nearest solutions have failed, so it may leap
  struct random *random;
};

// For an operation with one or two operands, other than CONCAT.
uint64_t invert_integer(const struct inversion *inversion);
uint64_t invert_float(const struct inversion *inversion);

enum { LONG_SUM = 32 }; // bytes

struct solver;

// Changes the inputs on the solver's tape so that the sum at this place comes near the wanted
// value, and gives them the tag. False, with nothing changed, if the sum is not long.
bool invert_sum(struct solver *solver, uint32_t place, uint64_t wanted, bool is_bold, uint32_t tag);

// A value of any magnitude, with small ones as likely as large ones.
static inline uint64_t random_magnitude(struct random *random, unsigned width) {
  return random_next(random) & width_mask(1 + (unsigned)random_below(random, width));
}
