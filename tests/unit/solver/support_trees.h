// Grows random trees of paths, as an engine would, and holds every answer, model and range to an
// oracle. Terms are reclaimed and caches dropped along the way.
#pragma once
#include "support_bench.h"

enum oracle {
  ORACLE_Z3,
  // Each byte is first limited to a few values, and every combination is evaluated. This is much
  // faster than Z3, and so sees many more cases.
  ORACLE_EXHAUSTIVE,
};

// Returns the solver's counters, summed over the trees.
struct counters check_random_trees(struct solver_options options, enum oracle oracle, uint64_t seed,
                                   unsigned trees);
