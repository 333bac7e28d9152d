// Evidence that the chain's answers are right: a second opinion, and queries as files.
#pragma once
#include "base/map.h"
#include "solver/backend/backend.h"

struct audit {
  struct backend *second;   // NULL unless answers are cross-checked
  struct counters counters; // its own, which are not reported
  struct map checked;       // by the hash of a problem and its answer
};

// Puts the condition as it was asked, with all the constraints connected to it, to the second back
// end. It must be called with the path as it was before the question.
void audit_answer(struct solver *solver, const struct path *path, term_t condition,
                  enum answer answer);
// The same for the claim that a term is within bounds.
void audit_bounds(struct solver *solver, const struct path *path, term_t term,
                  struct bounds bounds);
// Hands the problem to the solver's user, under a name that starts with `kind`.
void audit_dump(struct solver *solver, const char *kind, struct problem problem,
                enum answer status);
