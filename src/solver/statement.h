// The current query as a plain list of Booleans, for a general solver.
#pragma once
#include "base/map.h"
#include "base/vector.h"
#include "solver/backend/backend.h"

// Starts zeroed.
struct statement {
  // The query's conditions, then the domain of each of `inputs`, and then from `first_held` on, the
  // model's value of each byte whose constraints are not all in the query.
  u32_vector conditions, inputs;
  size_t first_held;
  struct map domain_conditions; // by domain and input
};

// Fills in the solver's statement. The problem lasts until the next call.
struct problem statement_of_query(struct solver *solver);
// Must be called when terms or domains are reclaimed. It can be used again afterwards.
// Leaves a back end's core in the query, as a stage does. The first `count` conditions of its
// problem stood for the statement's. False if the proof needed a held value.
bool statement_read_core(struct solver *solver, struct backend *backend, size_t count);
void statement_free(struct statement *statement);
