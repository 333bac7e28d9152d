// What the profile keeps for a place in the program.
#pragma once
#include <stdint.h>

// X(NAME, name, meaning)
#define COSTS(X)                                                                \
  X(TIME, nanoseconds, "time spent here, the solver's included")                \
  X(TERMS, terms, "terms first made here")                                      \
  X(UNUSED, unused_terms, "those of them that never reached the solver")        \
  X(UNIONS, union_size, "ways in which a state or a value split here")          \
  X(MERGES, merge_cases, "cases that were joined into one state or value here") \
  X(FORKS, forks, "states split in two here")                                   \
  X(JOINS, merges, "times that cases were joined here")                         \
  X(QUERIES, queries, "questions put to the solver here")                       \
  X(SOLVER_TIME, solver_nanoseconds, "the solver's time on those questions")    \
  X(CHARGED_TIME, charged_nanoseconds, "the solver's time on terms that were made here")

enum cost {
#define X(NAME, name, meaning) COST_##NAME,
  COSTS(X)
#undef X
      COST_COUNT
};

struct costs {
  union {
    struct {
#define X(NAME, name, meaning) uint64_t name;
      COSTS(X)
#undef X
    };
    uint64_t at[COST_COUNT];
  };
};

static inline void costs_add(struct costs *sum, const struct costs *more) {
  for (enum cost cost = 0; cost < COST_COUNT; cost++)
    sum->at[cost] += more->at[cost];
}

// What an instruction does, as far as advice depends on it. X(NAME, name)
#define ACTIVITIES(X)       \
  X(OTHER, "other")         \
  X(BRANCH, "branch")       \
  X(MEMORY, "memory")       \
  X(CALL, "call")           \
  X(SPLIT, "split")         \
  X(LENGTH, "length")       \
  X(NONLINEAR, "nonlinear") \
  X(FLOAT, "float")

enum activity {
#define X(NAME, name) ACTIVITY_##NAME,
  ACTIVITIES(X)
#undef X
      ACTIVITY_COUNT
};
