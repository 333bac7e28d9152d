// A run's parts, shared by its loop and its housekeeping.
#pragma once
#include "explore/fuzzer/fuzzing.h"
#include "explore/keep/keep.h"
#include "explore/record/profile_writer.h"
#include "explore/record/recorder.h"
#include "explore/search/backlog.h"
#include "explore/search/search.h"
#include "features/options.h"

enum { TURN_INSTRUCTIONS = 20000 };

struct run {
  struct program *program;
  const struct explore_options *options;
  struct pool pool;
  struct solver *solver;
  struct feature_options feature_options;
  struct exec *exec;
  struct search search;
  struct backlog backlog;
  struct ledger ledger;
  struct recorder recorder;
  bool is_surveyed; // what needs the whole program has been done
  struct keeping keeping;
  struct fuzzing fuzzing;
  uint32_t number; // of the worker, or 0
  struct profile_writer profile;
  struct proof *proof;             // NULL unless some loop has an invariant
  double history_due;              // seconds into the run
  double memory_due, progress_due; // on the clock
  uint64_t earlier_instructions;   // of earlier sessions
  double earlier_seconds;
  struct memory_use memory; // of this process
  struct solver_options solver_options;
  uint64_t workers_bytes, workers_peak;
  bool *goals; // for the searchers, if a run is reused: the code that has changed
  struct run_result result;
  state_vector forks;
  uint64_t starts, forks_made;

  struct state *pristine; // at the program's start; each seed gets a copy
  size_t seeds_started;
  uint64_t longest_trial;
  bool memory_is_ample; // so more states may be rebuilt beside those that wait
  bool warned_of_seed, is_starter, only_gathers;
  uint64_t scout_due; // in counted effort

  u32_vector target;       // its instructions
  struct state *finishing; // it has reached the target, and goes on so that its test has an ending
  unsigned finishing_turns;

  size_t collect_at; // the number of terms at which to reclaim them
  uint64_t live_after_shelving;
  uint64_t most_live;     // the bytes of states and terms at which it is next relieved
  uint64_t resident_seen; // the process's memory just after it was last relieved
};

static inline size_t run_waiting(const struct run *run) {
  return run->search.context.states.count + backlog_count(&run->backlog);
}
void run_drop(struct run *run, struct state *state);
uint64_t run_instructions_left(const struct run *run);
bool run_must_stop(const struct run *run, enum loss_reason *reason);
uint64_t run_turn_budget(const struct run *run);
// A fuzzer's queue has grown since any earlier session, so its seeds are always started.
static inline bool run_needs_start(const struct run *run) {
  return !run->keeping.has_started || run->options->expects_seeds;
}
// Makes this the process that starts the program, or its seeds.
void run_start(struct run *run);
bool run_has_work(const struct run *run);
// Gives turns until that time, or until there is no work or it must stop.
void run_work(struct run *run, double deadline);
// Takes a state in that has no parent here.
void run_add(struct run *run, struct state *state);
// Writes the tests that the waiting states deserve.
void run_abandon(struct run *run);
// Searches for that code first. There must be no states.
void run_head_for(struct run *run, bool *goals);

// session.c

// Writes a checkpoint and tells of progress, if they are due.
void run_publish_progress(struct run *run);

// reductions.c

// Whether the user has named it, so that it is used even where it may not pay.
bool is_insisted(const struct explore_options *options, enum technique technique);
enum compilation explore_compilation(const struct explore_options *options);
struct reduce_options reductions_for(const struct explore_options *options);

// seeds.c

struct state *seeded_state(struct run *run, const struct seed *seed);
void start_seed(struct run *run, const struct seed *seed);
// It may take at least `least` instructions. Returns how many of its seed's inputs it took.
uint32_t run_trial(struct run *run, struct state *state, uint64_t least);
// A trial of those inputs from the program's start, which have taken that many instructions before.
void run_given_trial(struct run *run, const struct given_inputs *given, uint64_t instructions,
                     bool needs_test);
// The memory that a trial, or a run of the fuzzer, may take before it is given up.
uint64_t run_trial_bytes(const struct run *run);
// The state may instead prove infeasible, or stay pending.
void give_trial(struct run *run, struct state *state);

// induction.c

// Tries the proof, for an executor that is about to be made with these options.
struct proof *induction_start(struct run *run, const struct exec_options *options);
// Reports the invariants that are not inductive, and have not failed on any input.
void induction_conclude(struct run *run);

// scouts.c

// The state has just run, and its forks have been taken in.
void scout_if_due(struct run *run, struct state *state);

// target.c

void target_start(struct run *run);
bool target_is_reached(struct run *run);
// The state has just run.
void target_check(struct run *run, struct state *state, bool is_last_turn);
// The same after a turn, in which one of its forks may have been the one to reach the target.
void target_check_turn(struct run *run, struct state *state);

// housekeeping.c

// Reclaims terms, if enough have been made since the last time.
void collect_if_due(struct run *run);
// Bounds the states that wait, whatever the limit on memory.
void shelve_beside_fuzzer(struct run *run, bool is_piling);
// Frees what can be freed, and then sheds states, if memory is near its limit.
void hold_memory_limit(struct run *run);
