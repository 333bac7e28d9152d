// Terms that depend on a single input byte, which are understood exactly by trying all its values.
#pragma once
#include "solver/context.h"

enum {
  TRUTH_NONE,
  TRUTH_NEVER,
  TRUTH_DOMAINS
}; // a cached truth set: else TRUTH_DOMAINS + its name

// The condition holds exactly when the input's value is in the set.
struct truth {
  uint32_t input;
  struct byte_set set;
};

void one_byte_learn(struct solver *solver, term_t condition);

// False if the condition has no truth set: it reads several bytes, or is too big, or value sets are
// switched off.
static inline bool one_byte_truth(struct solver *solver, term_t condition, struct truth *truth) {
  if (UNLIKELY(!slots_have(&solver->truths, condition)))
    one_byte_learn(solver, condition);
  uint32_t cached = slots_get(&solver->truths, condition);
  if (cached == TRUTH_NONE)
    return false;
  truth->input = inputs_of(&solver->inputs, condition).at->first;
  truth->set = cached == TRUTH_NEVER ? (struct byte_set){0}
                                     : domain_at(&solver->domains, cached - TRUTH_DOMAINS)->set;
  return true;
}

// The tightest range of a term of at most 64 bits over its one byte's domain on the path. False in
// the same cases as above.
bool one_byte_range(struct solver *solver, const struct path *path, term_t term,
                    struct range *range);

// Must be called before first use, and when terms or domains are reclaimed.
void one_byte_forget(struct solver *solver);
