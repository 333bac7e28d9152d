// Bit-blasting: each integer term becomes a word of literals in a circuit, once.
#pragma once
#include "solver/backend/circuit.h"
#include "term/bounds.h"
#include "term/node.h"

struct blaster {
  const struct terms *terms;
  struct circuit circuit;
  struct map places; // each term's first literal in `bits`
  VECTOR(literal) bits;
  u32_vector stack;
};

// The blaster must stay at its address.
void blaster_init(struct blaster *blaster, const struct terms *terms);
// Leaves it zeroed.
void blaster_free(struct blaster *blaster);

// Encodes a term that has no floating point. False if the circuit was abandoned.
bool blast(struct blaster *blaster, term_t term);

// The term's literals, which last until the next is encoded; or NULL if it has not been.
static inline const literal *blasted(const struct blaster *blaster, term_t term) {
  const uint64_t *place = map_find(&blaster->places, term);
  return place ? blaster->bits.at + *place : NULL;
}

// Gates cannot see that the top bits of a small number are 0, or copies of its sign. Once its range
// says so, nothing reads the gates that made them, and the arithmetic above it is narrower.
void narrow_bits(literal *bits, unsigned width, struct bounds bounds, struct signed_range limits);
