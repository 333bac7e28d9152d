// Sums a run's costs by function, by line and by call path, and ranks each by SymPro's score.
#pragma once
#include "store/details.h"

// Why something is costly. X(NAME, antipattern)
// clang-format off
#define CAUSES(X)                                                                                \
  X(BRANCHES, "algorithm") X(UNUSED_TERMS, "algorithm") X(FORMULAS, "algorithm")                 \
  X(CONCRETE, "algorithm") X(SHAPES, "representation") X(LIBRARY, "representation")              \
  X(WIDE_INDEX, "representation") X(FLOATS, "representation") X(INDEX, "missed concretization")  \
  X(NONLINEAR, "missed concretization") X(ONE_SIDED, "missed concretization")                    \
  X(LENGTH, "missed concretization") X(SPLITS, "algorithm")
// clang-format on

enum cause {
#define X(NAME, antipattern) CAUSE_##NAME,
  CAUSES(X)
#undef X
      CAUSE_COUNT
};

struct evidence {
  double weight;
  struct costs costs;
  // Of the weightiest instruction:
  double heaviest;
  struct place place;
  const char *library; // the function of libc that it is in, as the user's code calls it, or NULL
};

struct ranked {
  struct stack_entry at; // a function's line is its first with a cost
  uint32_t caller;       // of a call path: its index plus 1, or 0. It comes before its callees.
  struct costs costs;    // its own, not its callees'
  double score;          // from 0 to 5
  enum cause cause;      // the weightiest
  struct evidence evidence;
};

struct ranking {
  VECTOR(struct ranked) entries;
  u32_vector order; // their indexes, best first
};

struct rankings {
  struct ranking functions, lines, paths;
  struct costs total;
};

// A cost inside libc belongs to the user's innermost call, unless it is unfolded. What has no such
// call belongs to the function "(start and exit)". Strings are borrowed from the details.
void rankings_make(struct rankings *rankings, const struct run_details *details, bool unfolded);
void rankings_free(struct rankings *rankings);

static inline const struct ranked *ranking_at(const struct ranking *ranking, size_t rank) {
  return &ranking->entries.at[ranking->order.at[rank]];
}
