// The prover follows all of a program's paths with an executor of its own, one instruction at a
// time, and takes each loop that it is given in one step of induction.
//
// A loop's prefix runs from its head to its last invariant, so it holds the loop's test. The state
// that enters runs the prefix and ends. A copy, in which all that the loop writes is arbitrary,
// runs the prefix as an assumption, then the rest of the turn, and then the prefix again as a
// check. Any path that leaves the loop, other than during the assumption, goes on after it.
#pragma once
#include "features/induction/havoc.h"
#include "features/induction/probe.h"
#include "ir/analysis/loops.h"

enum phase { PHASE_TURN, PHASE_ENTRY, PHASE_ASSUMPTION, PHASE_CHECK };

struct trip {
  struct state *state;
  const struct made_input *inputs;
  uint32_t depth;   // of its frames
  enum phase phase; // in the innermost loop that it is visiting
  bool has_moved;   // to its next instruction, which has yet to be looked at
};
typedef VECTOR(struct trip) trip_vector;

// The induction over one loop, from one state.
struct visit {
  struct visit *outer;
  const struct loop *loop;
  uint32_t depth, nesting;
  bool is_assumed; // it lies in an outer loop's assumption
  struct havoc havoc;
  struct state *start;  // the arbitrary state
  trip_vector exits;    // that have left the loop
  trip_vector restarts; // that came round with a change that cannot be made arbitrary
  const char *obstacle; // that change
};

struct prover;

// Each function may be NULL. The state is the executor's running one.
struct prover_hooks {
  void *context;
  // It is at the head of a loop or at a marked instruction. Returns whether it is to go on.
  bool (*arrive)(void *context, struct prover *prover, uint32_t instruction);
  // What may be assumed of the arbitrary state.
  term_t (*assumption)(void *context, struct prover *prover, const struct loop *loop);
  // Faults that are met during an assumption do not get here.
  bool (*wanted)(void *context, enum finding_kind kind, uint32_t location);
  void (*fault)(void *context, struct prover *prover, const struct fault *fault);
};

struct prover {
  // Its user fills these in.
  struct program *program;
  const struct loops *loops;
  const struct map *marks; // may be NULL
  struct prover_hooks hooks;
  bool unrolls; // it takes no step of induction
  uint64_t max_paths;
  uint64_t max_recursion; // the depth at which a function may no longer fork; or 0

  char *gap; // why some paths were not followed, or NULL
  bool has_given_up, has_met_threads;
  uint64_t paths;
  struct trip *trip;   // that is running
  struct visit *visit; // its innermost, or NULL

  struct feature_options feature_options;
  struct pool pool;
  struct counters counters;
  struct solver *solver;
  struct exec *exec;
  state_vector forks;
  uint64_t most_effort;
  VECTOR(struct made_input *) inputs;
};

// Of the ways to follow fewer paths, only the loop bound is used, when unrolling.
void prover_start(struct prover *prover, const struct exec_options *options,
                  const struct solver_options *solver);
// Follows the program from its start, with a new budget and no gap.
void prover_run(struct prover *prover, const string_vector *arguments);
// Keeps the first reason. It takes the text over.
void prover_note_gap(struct prover *prover, char *text, uint32_t location);
void prover_free(struct prover *prover);
// " at FILE:LINE", or "", for the caller to free.
char *location_words(const struct program *program, uint32_t location);

// counterexample.c

// Words for the values with which the running trip has met a fault, for the caller to free. The
// witness moves to small values, if it can.
char *counterexample_describe(struct prover *prover, struct fault *fault);
