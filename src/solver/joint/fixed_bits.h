// The input bits that a circuit which paths share takes to be constants, because every question so
// far had them fixed. That keeps arithmetic on small numbers small.
#pragma once
#include "solver/backend/blast.h"
#include "solver/context.h"

// Takes in the present query. False if it frees a bit that was fixed, so that the circuit must be
// built again.
bool fixed_bits_update(struct map *fixed, struct solver *solver);

// Gives an input byte its literals. `variable` makes those of the bits that are not fixed.
void fixed_bits_blast(const struct map *fixed, struct blaster *blaster, term_t input,
                      literal (*variable)(void *context, unsigned bit), void *context);

// Adds to `fresh` the terms of the query that the blaster has not seen, operands first. They are
// left in the solver's `visited`, with the value 0. False if there are too many, or floating point.
bool list_fresh_terms(struct solver *solver, const struct blaster *blaster, size_t most,
                      u32_vector *fresh);
