// The input bits that a circuit which paths share takes to be copies of a sign, because in every
// question so far their word was a small signed number. An `int` from -10 to 10 then has five bits.
#pragma once
#include "solver/context.h"

// Starts zeroed.
struct sign_copies {
  struct map words;   // from an input plus 1 to the word that it is part of, which may be itself
  struct map lengths; // from a word to how many bits its values have needed
};

// A bit of the input: its byte times 8, plus its place in that.
typedef uint64_t input_bit;

// Takes in the present query. False if a word now needs more bits, so that the circuit must be
// built again.
bool sign_copies_update(struct sign_copies *copies, struct solver *solver);
// The sign of the byte's word. The word's bits above it are copies.
input_bit sign_copies_sign(const struct sign_copies *copies, const struct terms *terms,
                           uint32_t input);
// Adds to the query's core what keeps its words small.
void sign_copies_explain(const struct sign_copies *copies, struct solver *solver);
void sign_copies_free(struct sign_copies *copies);
