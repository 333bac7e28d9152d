// Runs inputs concretely on the fuzzer's own copy of the program, and reports nothing.
#pragma once
#include "exec/witness.h"
#include "explore/explore.h"
#include "explore/fuzzer/late_start.h"
#include "features/options.h"

struct runner {
  struct program *program;
  struct pool pool;
  struct counters counters;
  struct solver_options solver_options;
  struct feature_options feature_options;
  struct solver *solver;
  struct exec *exec;
  state_vector forks;

  struct state *start;    // it is about to make the first input
  struct state *first;    // the same in a fuzz target's first call, if `start` is in a later one
  uint64_t set_up;        // the instructions that a first call may then take more
  bool starts_first;      // the runs start at `first` for now
  uint64_t skipped;       // the instructions that the next saves
  struct late_start late; // a later start, for the inputs that fit it

  struct seed seed;    // of the latest run
  struct state *state; // the same
  bool has_started_late;
  uint64_t runs, instructions, latest_instructions;
  uint64_t most_bytes, bytes_before; // that a run may take; that were taken before the latest
  uint64_t waited;                   // effort that was due to it while it had nothing to run

  struct map settled;          // the faults that are of no further interest
  const struct place *only_at; // if it is not NULL, just those on its line are of interest
  uint64_t fault;              // the first other one that the latest run met, or 0
  // Told of each of those in place of that, if it is not NULL.
  void (*suspects)(void *context, const struct state *state, struct path *witness);
  void *context;
};

struct outcome {
  enum ending ending;    // none, if it has reached its limit
  uint64_t instructions; // one that leaves the fast path counts for many, as it does towards limits
  uint64_t fault;
};

// The fuzzer weighs work in compiled instructions. This is for all but `concrete` instructions.
static inline uint64_t symbolic_effort(const struct exec *exec, uint64_t concrete) {
  enum { WORK = 6, INSTRUCTION = 3, STEP = 128, TERM = 32, QUERY = 768, FORK = 8192 };
  const struct counters *counters = exec->counters;
  return WORK * counters->work + INSTRUCTION * (counters->instructions - concrete) +
         STEP * exec->steps + TERM * terms_interned(exec->terms) + QUERY * counters->queries +
         FORK * counters->forks;
}

static inline bool runner_is_full(const struct runner *runner) {
  return runner->pool.bytes > runner->bytes_before + runner->most_bytes;
}

// False if the program does not get to an input within that many instructions. Free it in any case.
bool runner_start(struct runner *runner, struct program *program,
                  const struct explore_options *options, uint64_t instructions);
void runner_free(struct runner *runner);
// For a state of the caller's. Its forks are dropped.
void runner_take_turn(struct runner *runner, struct state *state, uint64_t instructions);
// Afterwards the executor has its edges' counts. The inputs must last until the next run.
struct outcome runner_run(struct runner *runner, const struct given_inputs *inputs, uint64_t limit);
// Gives the latest run that many more instructions.
struct outcome runner_go_on(struct runner *runner, uint64_t limit);
// Replaces the bytes by the list of inputs that the latest run has taken.
void runner_put_taken(const struct runner *runner, byte_vector *out);
// All its work so far.
uint64_t runner_effort(const struct runner *runner);
// Reclaims terms if there are many. No state of the caller's may be alive.
void runner_collect(struct runner *runner);
