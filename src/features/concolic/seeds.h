// Inputs that start from a seed, or are held to the values of a given test.
#pragma once
#include "features/concolic/seed.h"
#include "features/table.h"

struct seeding {
  const struct seed *seed;          // or NULL
  const struct given_inputs *given; // NULL if its inputs are symbolic
  uint32_t inputs_made;             // of those that are given, or in its seed
};

static inline struct seeding *seeding_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_seeds);
}

// The value for the next input of that name; empty if the seed has none.
struct given_input seed_next(struct seeding *seeding, const char *name);

// These two are for a state that has made no input yet. The last argument may be NULL.
void state_give_inputs(const struct exec *exec, struct state *state,
                       const struct given_inputs *given);
void state_give_seed(const struct exec *exec, struct state *state, const struct seed *seed);
