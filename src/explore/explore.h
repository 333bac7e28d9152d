// A run: explores a program's paths and writes what it finds to a run folder.
#pragma once
#include "base/error.h"
#include "base/vector.h"
#include "exec/builtins/host_files.h"
#include "features/combinations.h"
#include "features/concolic/seed.h"
#include "ir/digest.h"
#include "solver/solver.h"
#include "store/reader.h"
#include "store/writer.h"

// X(NAME, name for --search, meaning)
#define SEARCHERS(X)                                                                           \
  X(DFS, "dfs", "the newest state first")                                                      \
  X(BFS, "bfs", "the state with the fewest forks first")                                       \
  X(RANDOM_PATH, "random-path", "a random walk down the tree of forks")                        \
  X(COVERAGE, "coverage", "states near uncovered code, or that covered some lately")           \
  X(NOVELTY, "novelty", "states that reach a place after branches that none before them took") \
  X(DART, "dart", "concolic: negate the last branch of each run")                              \
  X(RANDOM_BRANCH, "random-branch", "concolic: negate a random branch of each run")            \
  X(CFG, "cfg", "concolic: negate a branch near uncovered code, or near the target")           \
  X(GENERATIONAL, "generational", "concolic: negate all, and go on from what covers most")

enum searcher_kind {
#define X(NAME, name, meaning) SEARCH_##NAME,
  SEARCHERS(X)
#undef X
      SEARCH_COUNT
};

enum {
  CONCOLIC_SEARCHERS =
      1 << SEARCH_DART | 1 << SEARCH_RANDOM_BRANCH | 1 << SEARCH_CFG | 1 << SEARCH_GENERATIONAL,
};

typedef VECTOR(struct seed *) seed_vector;

enum test_policy { TESTS_NEW, TESTS_ALL, TESTS_NONE }; // a finding gets a test under each

// The values of `*solver.stop`, which a signal handler sets.
enum stop_request { STOP_NONE, STOP_INTERRUPTED, STOP_OUT_OF_TIME };

static inline enum loss_reason loss_for_stop(enum stop_request stop) {
  return stop == STOP_OUT_OF_TIME ? LOSS_MAX_TIME : LOSS_INTERRUPTED;
}

struct explore_options {
  const char *frontend;           // its name; may be NULL
  const struct builtin *builtins; // the front end's own; the same
  string_vector arguments;        // the program's argv, its name first
  string_vector environment;      // NAME=VALUE
  host_folder_vector host_folders;
  struct occurrences *occurrences; // the same; see ir/occurrences.h
  uint32_t searchers;              // one bit for each kind; they take turns. 0 is the default mix.
  enum test_policy tests;
  struct solver_options solver;
  finding_set unchecked;
  bool exact, no_profile;
  technique_set insisted; // those that the user has named
  bool obeys_merge_calls; // klee_open_merge and klee_close_merge, even with `merge` off
  uint64_t loop_bound;    // 0 for none
  bool bounds_preemptions;
  uint64_t max_preemptions;
  uint64_t max_interrupts;
  uint64_t max_proof_paths;
  u32_vector lazy_functions;
  bool allocations_fail;      // each allocation by the user's code may also fail
  uint64_t max_symbolic_size; // the cap on a size that is an input, in bytes
  uint64_t max_index_forks;
  uint64_t max_instructions; // 0 for no limit
  uint64_t max_memory;       // bytes; 0 for no limit
  uint64_t random_seed;

  enum test_policy
      unfinished_tests;      // which paths get one when they are given up, if `tests` allows
  bool one_test_per_finding; // further paths to a finding get none
  bool repeat_findings;      // each of those is a finding of its own
  bool shifts_end_paths, false_assumptions_fail; // as in struct exec_options
  bool omits_spurious_events;                    // the same
  uint64_t max_tests, max_states, max_depth;     // 0 for no limit; a path's depth is its forks
  VECTOR(struct given_inputs) given;             // each is run, in order, before the search begins
  bool only_given;                               // and then there is no search

  seed_vector seeds;   // where the search starts; the observer may add more as the run goes on
  byte_vector tokens;  // for the fuzzer, each as wire_put_bytes has it
  uint64_t max_length; // of the input of a libFuzzer harness
  bool expects_seeds;  // that it will add
  const bool *target;  // for each instruction, whether the run is to stop there; or NULL

  // What a generated driver or a stub takes for granted. With any, every finding is conditional.
  string_vector assumptions;
  bool is_conditional; // every finding rests on them
  bool compares;       // two versions

  // For a run that can be resumed, shared out and reused; else both are NULL.
  const struct run_setup *setup;
  const struct program_digests *digests;
  bool keeps_no_checkpoint; // it is only shared out, and has no digests; no journal outlasts it
  uint64_t split_queue, split_depth; // it stops with that many states, and runs none deeper; or 0

  double started; // clock_seconds() when the command began
};

// How a run talks to its user. The last three functions may be NULL.
struct explore_observer {
  void *context;
  // Whether the user has silenced this kind at this place.
  bool (*suppressed)(void *context, enum finding_kind kind, const struct place *place);
  // A new finding is in the folder. Returns whether the run should stop.
  bool (*finding)(void *context, const struct finding_record *finding,
                  const struct test_record *test);
  // Called about ten times a second.
  void (*progress)(void *context, const struct run_totals *totals);
  // A warning, or text from the harness. `place` may be NULL.
  void (*message)(void *context, const struct place *place, const char *text);
  // A test is in the folder. A failure ends the run.
  bool (*test)(void *context, uint32_t number, const struct test_record *test, struct error *error);
  // A path ended for this reason, with that test or with 0. Returns whether the run should stop.
  bool (*lost)(void *context, const struct loss_record *loss, uint32_t test);
  // Whether the baseline has a cause that is about to be folded. Without this function, findings
  // are told apart only by their kinds and lines.
  bool (*claim)(void *context, const struct finding_record *finding,
                const struct test_record *test);
  // The time has come for what needs the whole program, such as its digests. This is called once,
  // soon after the search starts and before any checkpoint.
  void (*survey)(void *context);
  // The search is over. Returns further findings, from a test runner, for the caller to free.
  byte_vector (*late_findings)(void *context);
};

// The instructions of FILE:LINE or of an address, as a flag for each, which the caller frees. NULL
// if it has none.
bool *target_find(const struct program *program, const char *text, struct error *error);

// Those that show in these options.
mode_set explore_modes(const struct explore_options *options);

// Appends the numbers of the functions in a list of names.
bool lazy_find(const struct program *program, const char *list, u32_vector *functions,
               struct error *error);

struct run;

// The run borrows all its arguments.
struct run *run_new(struct program *program, const struct explore_options *options,
                    const struct explore_observer *observer, struct run_writer *writer);
// Explores until no state is left or a limit is reached, alone or with a pool of workers. The
// result, for run_writer_finish, lasts as long as the run. NULL if the folder could not be written.
struct worker_pool;
const struct run_result *run_explore(struct run *run, struct worker_pool *worker_pool,
                                     struct error *error);

// keep/resume.c and keep/reuse.c. Each of these comes before run_explore.

// The numbers of tests and findings at a stored run's last checkpoint.
bool checkpoint_counts(const struct stored_run *stored, uint32_t *tests, uint32_t *findings,
                       struct error *error);
// Goes on from that checkpoint. The run's writer has reopened that folder.
bool run_resume(struct run *run, const struct stored_run *stored, struct error *error);
// Takes in a split's own results and those of its shards, of which a missing one is NULL. What they
// have left waits, and is not explored.
bool run_gather(struct run *run, const struct stored_run *split, struct stored_run *const *shards,
                struct error *error);
bool run_reuse(struct run *run, const struct stored_run *stored, struct error *error);
// Gives a new folder its share of the states that a split has left waiting.
bool shard_write(const struct stored_run *split, struct run_writer *writer, uint32_t shard,
                 struct error *error);

// After run_writer_finish, removes the journals of a run that has no work left.
void run_tidy(struct run *run);
// This can take seconds when millions of states are waiting; a process about to exit may skip it.
void run_free(struct run *run);
