// The solver chain, and the path conditions that it answers questions about.
//
// A path is a satisfiable set of constraints together with a model of them. Paths are immutable
// values, shared by counting references, so a fork costs O(1). An input byte that no constraint has
// touched is 0 in the model.
#pragma once
#include "base/alloc.h"
#include "base/counters.h"
#include "base/system/memory_use.h"
#include "base/techniques.h"
#include "base/vector.h"
#include "term/term.h"

#include <stdatomic.h>

// X(NAME, name for --solver, meaning)
#define SOLVER_BACKENDS(X) \
  X(AUTO, "auto", "SAT, then Z3 for what SAT cannot take or gives up on") SINGLE_BACKENDS(X)
#define SINGLE_BACKENDS(X)                                       \
  X(SAT, "sat", "CaDiCaL alone, and Z3 only for floating point") \
  X(Z3, "z3", "Z3 alone")                                        \
  X(CVC5, "cvc5", "the program cvc5")                            \
  X(BOOLECTOR, "boolector", "the program boolector")             \
  X(STP, "stp", "the program stp")                               \
  X(BITWUZLA, "bitwuzla", "the program bitwuzla")

enum solver_backend {
#define X(NAME, name, meaning) BACKEND_##NAME,
  SOLVER_BACKENDS(X)
#undef X
      BACKEND_COUNT
};

// The program that a back end needs on PATH, or NULL.
const char *solver_backend_program(enum solver_backend kind);

struct solver_options {
  enum solver_backend backend;
  technique_set techniques;
  double max_seconds;        // for one query; 0 for no limit
  const atomic_int *stop;    // once it is not 0, a query under way gives up at once; may be NULL
  struct memory_use *memory; // a query that would pass its limit is given up; may be NULL
  enum solver_backend second_backend; // unless it is BACKEND_AUTO, it is asked every question too
  bool dumps_queries;                 // that reach a back end
  // Takes the SMT-LIB 2 script of a query that is dumped or disagreed on, as "query" or
  // "disagreement" says. May be NULL.
  void (*save_query)(void *context, const char *kind, const char *script);
  void *context;
};

enum answer {
  ANSWER_INFEASIBLE,
  ANSWER_FEASIBLE,
  ANSWER_UNKNOWN, // never means infeasible
};

enum effort {
  EFFORT_GLANCE, // no other constraint is looked at
  EFFORT_QUICK,  // no back end is asked
  EFFORT_MODEST, // a back end gets a small, counted budget
  EFFORT_KEEN,   // a larger one
  EFFORT_FULL,
};

struct solver;
struct path;

// The solver borrows `terms`, `pool` and `counters`. Making one is cheap: back ends start on
// demand.
struct solver *solver_new(struct terms *terms, struct pool *pool, struct counters *counters,
                          const struct solver_options *options);
void solver_free(struct solver *solver);
// Ends the back ends that are other programs. They start again if they are needed.
void solver_stop_processes(struct solver *solver);

struct path *path_new(struct solver *solver);
struct path *path_share(struct path *path);
void path_release(struct solver *solver, struct path *path); // NULL is ignored

// The value of a term of at most 64 bits under the path's model.
uint64_t path_evaluate(struct solver *solver, const struct path *path, term_t term);
// The model's input bytes from `first` on.
void path_read_inputs(const struct path *path, uint32_t first, uint32_t count, uint8_t *bytes);

// Replaces `*path` with one whose model has this value for a byte that no constraint reads yet.
void path_suggest(struct solver *solver, struct path **path, uint32_t input, uint8_t value);
// Replaces `*path` with one whose only solution is its model, so that every question about it is
// answered by evaluation. Bytes that it has not read yet can still be given values.
void path_freeze(struct solver *solver, struct path **path);

// Replaces `*path` with one that also has `condition`, which its model must already satisfy.
void path_constrain(struct solver *solver, struct path **path, term_t condition);

// Replaces `*path` with one on which every input that `term` reads keeps the model's value. It asks
// no question. Returns false if they were all fixed already.
bool path_fix_inputs(struct solver *solver, struct path **path, term_t term);

// Can `condition` hold on `path`? If so, and `extended` is not NULL, it receives a new path with
// the condition added. Its model differs only in inputs that are connected to the condition.
enum answer solver_extend(struct solver *solver, struct path *path, term_t condition,
                          enum effort effort, struct path **extended);

struct branch {
  bool taken;        // the condition's value under the model
  enum answer other; // whether the opposite value is possible
  // If that is feasible, the path that has it. If unknown, the path as it was before the branch, to
  // be extended later. Otherwise NULL. The caller releases it.
  struct path *other_path;
};

// Follows the model at a branch, and asks about the other side. `*path` gains the side taken,
// unless the other is infeasible. A condition that the path already has, or whose negation it has,
// is answered at any effort and with any technique off.
struct branch solver_branch(struct solver *solver, struct path **path, term_t condition,
                            enum effort effort);

// After an unknown answer: whether the question was given up for lack of memory.
bool solver_lacked_memory(const struct solver *solver);

// The goal and constraints that the last question needed, if it got as far as gathering them.
const u32_vector *solver_gathered(const struct solver *solver);

// What cheaply can be shown of a term of at most 64 bits on this path. It asks no back end.
struct bounds solver_bounds(struct solver *solver, const struct path *path, term_t term);

bool solver_reads_one_byte(struct solver *solver, term_t term);

// A hint for every path: when the one byte that the condition reads must change, it should hold.
void solver_prefer(struct solver *solver, term_t condition);

// A simpler term that is equal on this path, if one is plain to see: the constant, once all its
// bytes are fixed, or one side of a choice that has been made. Otherwise the term itself.
term_t solver_substitute(struct solver *solver, const struct path *path, term_t term);

// Reclaiming terms: after the other roots are marked, mark each live path (shared parts are visited
// once), and then purge, which must come just before terms_sweep.
void path_mark(struct solver *solver, const struct path *path);
void solver_purge(struct solver *solver);
// Drops caches and back-end instances, when memory is short.
void solver_shrink(struct solver *solver);
