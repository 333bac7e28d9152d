// Every counter of work done. A counter is reported under its group and name.
#pragma once
#include <stdint.h>

// X(group, name, meaning)
#define COUNTERS(X)                                                                          \
  X(engine, instructions, "bytecode instructions run")                                       \
  X(engine, forks, "states split in two")                                                    \
  X(engine, exits, "paths that ended with the program's exit")                               \
  X(engine, deferrals, "times that a state was set aside because its query was hard")        \
  X(engine, collections, "times that unused terms were reclaimed")                           \
  X(solver, queries, "questions put to the solver chain")                                    \
  X(solver, model_answers, "questions that the path's own model answered")                   \
  X(solver, fact_answers, "questions answered by known bits, ranges and earlier conditions") \
  X(solver, value_set_answers, "questions answered by the possible values of one byte")      \
  X(solver, core_cache_answers, "questions that included a known unsatisfiable core")        \
  X(solver, query_cache_answers, "questions answered by the model that they had before")     \
  X(solver, order_answers, "questions refuted by chaining comparisons")                      \
  X(solver, search_answers, "questions answered by a search near the path's model")          \
  X(solver, model_cache_answers, "questions answered by the model of another question")      \
  X(solver, enumeration_answers, "questions answered by trying every value")                 \
  X(solver, set_cache_hits, "times that a term's set of inputs was already known")           \
  X(solver, set_cache_misses, "times that a term's set of inputs was computed")              \
  X(solver, sat_queries, "calls to the SAT solver")                                          \
  X(solver, sat_instances, "SAT solvers started")                                            \
  X(solver, sat_gates, "gates given to the SAT solver")                                      \
  X(solver, z3_queries, "calls to Z3")                                                       \
  X(solver, backend_unknowns, "questions that the back ends gave up on")                     \
  X(solver, wrong_models, "proposed models that failed their check and were not used")       \
  X(solver, backend_queries, "questions that reached a SAT or SMT solver")

struct counters {
#define X(group, name, meaning) uint64_t name;
  COUNTERS(X)
#undef X
};
