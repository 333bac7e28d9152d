// Every technique that --enable and --disable can name. Switching one changes speed, not findings,
// except that only `prune` can tell a hang from a long run.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// X(NAME, name on the command line, on by default, meaning)
#define TECHNIQUES(X)                                                                         \
  X(INDEPENDENCE, "independence", true, "solve only the constraints that share inputs")       \
  X(SET_CACHE, "set-cache", true, "compute each term's set of inputs only once")              \
  X(FACTS, "facts", true, "answer from known bits, ranges and equalities")                    \
  X(VALUE_SETS, "value-sets", true, "keep the set of values that each byte can have")         \
  X(ORDER_GRAPH, "order-graph", true, "refute by chaining comparisons")                       \
  X(LOCAL_SEARCH, "local-search", true, "look for a model near the current one")              \
  X(INTEGERS, "integers", true, "solve arithmetic over the integers, not as bits")            \
  X(ENUMERATION, "enumeration", true, "answer by enumerating small domains")                  \
  X(DIAGRAMS, "diagrams", true, "answer with binary decision diagrams that paths share")      \
  X(BIT_SLICING, "bit-slicing", true, "try 2,048 inputs at a time on a circuit")              \
  X(CONGRUENCE, "congruence", true, "take products and quotients as unknown functions")       \
  X(QUERY_CACHE, "query-cache", true, "remember answers and unsatisfiable cores")             \
  X(MODEL_CACHE, "model-cache", true, "try earlier models first")                             \
  X(DEFERRED_FORKS, "lazy-fork", true, "solve a branch's other side only when it is picked")  \
  X(EQUALITIES, "equalities", true, "make a value concrete once the path has fixed it")       \
  X(SCOUTS, "scouts", true, "in a task of Test-Comp, run ahead past long loops")              \
  X(INDEX_FORK, "index-fork", true, "fork on a symbolic index where that is costly to solve") \
  X(MUTATION, "mutation", true, "fuzz beside the search, and solve where that is stuck")      \
  X(JIT, "jit", true, "compile hot code to machine code")                                     \
  X(MERGE, "merge", true, "join paths where their branches meet, if that pays")               \
  X(PRUNE, "prune", true, "drop a path that can do only what another did; find hangs")        \
  X(STATE_CACHE, "state-cache", true, "drop a schedule in a state that another has reached")  \
  X(SYMMETRY, "symmetry", true, "of threads that are alike, let only one go first")           \
  X(SUMMARIES, "summaries", true, "record a function's paths once, and reuse them at its calls")

enum technique {
#define X(NAME, name, on, meaning) TECHNIQUE_##NAME,
  TECHNIQUES(X)
#undef X
      TECHNIQUE_COUNT
};

typedef uint32_t technique_set; // one bit for each technique

// Those that change which paths are followed.
enum {
  REDUCING_TECHNIQUES = 1 << TECHNIQUE_MERGE | 1 << TECHNIQUE_PRUNE | 1 << TECHNIQUE_SUMMARIES |
                        1 << TECHNIQUE_STATE_CACHE | 1 << TECHNIQUE_SYMMETRY
};

static inline technique_set techniques_default(void) {
#define X(NAME, name, on, meaning) | (technique_set)(on) << TECHNIQUE_##NAME
  return 0 TECHNIQUES(X);
#undef X
}

static inline bool technique_on(technique_set set, enum technique technique) {
  return set >> technique & 1;
}
