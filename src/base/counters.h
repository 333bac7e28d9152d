// Every counter of work done. A counter is reported under its group and name.
#pragma once
#include <stdint.h>

// X(group, name, meaning)
#define COUNTERS(X)                                                   \
  X(engine, instructions, "bytecode instructions run")                \
  X(engine, forks, "states split in two")                             \
  X(engine, collections, "times that unused terms were reclaimed")    \
  X(solver, queries, "questions put to the solver chain")             \
  X(solver, backend_queries, "questions that reached a SAT or SMT solver")

struct counters {
#define X(group, name, meaning) uint64_t name;
  COUNTERS(X)
#undef X
};
