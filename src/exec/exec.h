// The executor runs one state at a time, for a while. It knows nothing of searching or of files:
// it hands back the states that it forks, and tells of faults and lost paths through hooks.
#pragma once
#include "base/outcomes.h"
#include "exec/builtins/host_files.h"
#include "exec/lineage/portable.h"
#include "exec/state.h"
#include "exec/tracing/coverage.h"
#include "exec/tracing/fork_tree.h"
#include "exec/tracing/profile.h"

struct fault_note {
  const char *text;
  uint32_t location;
};

// A bug that some input reaches.
struct fault {
  enum finding_kind kind;
  bool ends_path;
  bool goes_on;          // though its kind usually ends the path
  bool survived;         // the state goes on, with the inputs that avoid a fault that ends the path
  bool wanted;           // see the hooks `wanted` and `wants_cause`
  struct path *witness;  // its model reaches the fault
  struct path *reaching; // all the inputs that end here, if untested paths were merged in; or NULL
  uint32_t location;     // in the user's code
  uint32_t culprit;      // the instruction at fault, if that is not the one that is running
  uint32_t call_path;    // the calls that led to `culprit`, if they are not the present ones
  uint64_t object;       // the origin of the object that is misused, or 0
  const char *unconfirmable; // as in struct finding_record
  const char *label;         // the same
  struct fault_note notes[2];
  VECTOR(struct fault_note) more_notes; // on other threads, or on what a leaked block holds
  char message[240];
};

struct exec_hooks {
  void *context;
  // False once the kind has been reported at the location, or if it is silenced there.
  bool (*wanted)(void *context, enum finding_kind kind, uint32_t location);
  // A fault that ends a path is passed on whether it is wanted or not.
  void (*fault)(void *context, struct state *state, const struct fault *fault);
  void (*loss)(void *context, enum loss_reason reason, const char *detail, uint32_t location);
  // The state is dropped, since an earlier run found that many paths from it.
  void (*skipped)(void *context, const struct state *state, uint64_t paths);
  void (*message)(void *context, uint32_t location, const char *text);
  // As `wanted`, but it tells the causes at one location apart. May be NULL.
  bool (*wants_cause)(void *context, const struct fault *fault);
};

// For a fault that has its location.
bool fault_is_wanted(const struct exec_hooks *hooks, const struct fault *fault);

struct exec_options {
  const struct feature *const *features;         // the list ends with NULL; see feature.h
  const struct feature_options *feature_options; // only they look at these
  const char *frontend;                          // its name, for its kinds; may be NULL
  const struct builtin *builtins;                // the front end's own; may be NULL
  size_t owner_bytes;                            // see state_owner_part
  bool defers_forks; // a side that is not quickly solved may wait as a pending state
  bool
      runs_ahead; // each path goes to its end first, so a fork is to cost little until it is picked
  bool keeps_trails, profiles;
  bool keeps_first_input; // see exec_at_first_input
  bool counts_edges;      // of a program that is complete
  enum compilation { COMPILE_NOTHING, COMPILE_HOT_CODE, COMPILE_EVERYTHING } compilation;
  bool substitutes;            // a value that the path has fixed becomes concrete
  bool shifts_end_paths;       // an invalid one does, in code that was not optimised
  bool false_assumptions_fail; // a klee_assume that cannot hold is a misuse of the harness API
  finding_set unchecked;
  finding_set ending_kinds; // these end a path, even if it would usually go on
  uint64_t max_symbolic_size;
  uint32_t fork_cost; // a fork uses as much of a turn as this many instructions
  uint32_t step_cost; // the same, of an instruction of a trial that leaves the fast path
  string_vector environment;
  host_folder_vector host_folders;
  const atomic_int *stop;
};

typedef VECTOR(struct state *) state_vector;

// It borrows all its arguments, and writes to the program's code: a program has one executor.
struct exec *exec_new(struct program *program, struct solver *solver, struct pool *pool,
                      struct counters *counters, const struct exec_options *options,
                      const struct exec_hooks *hooks);
void exec_free(struct exec *exec);

// The state at the program's start.
struct state *exec_start(struct exec *exec, const string_vector *arguments);
// A state that is about to make the program's first input. NULL until one has got there with no
// fork, and unless the options ask for it.
const struct state *exec_at_first_input(const struct exec *exec);
// Runs a state until it has an ending, has run about `budget` instructions, or must stop. The
// states that it forks meanwhile are appended to `forks`. If it is still pending afterwards, its
// condition needs more effort than it was given.
void exec_run(struct exec *exec, struct state *state, uint64_t budget, state_vector *forks);
// If its state has long run only concrete code, the next turn may have up to that many more
// instructions, for as long as they are concrete too and have not taken that many bytes, unless
// that is 0. Compiled code needs long turns.
void exec_extend_turn(struct exec *exec, uint64_t instructions, uint64_t bytes);
// Tells the features how many states there are to choose from.
void exec_note_waiting(struct exec *exec, size_t states);
// Solves a state's pending condition, and no more. False if it has ended, or is still pending.
bool exec_solve_pending(struct exec *exec, struct state *state);
struct state *exec_copy(struct exec *exec, const struct state *state);
// A copy that follows the state's model, and asks the solver nothing. Its trail starts empty.
struct state *exec_start_trial(struct exec *exec, const struct state *state);
void exec_release(struct exec *exec, struct state *state);

// For reclaiming terms: each state is marked, and once what the executor itself keeps.
void exec_mark(struct exec *exec, struct map *seen, const struct state *state);
void exec_mark_own(struct exec *exec, struct map *seen);
// Drops what it keeps only to save work.
void exec_shrink(struct exec *exec);

const struct profile *exec_profile(const struct exec *exec);
// The time since the last sample was not the program's.
void exec_restart_profile(struct exec *exec, bool keeps_costs);
void exec_put_profile(const struct exec *exec, byte_vector *out);
void exec_add_profile(struct exec *exec, struct wire *wire);
fork_tree *exec_fork_tree(struct exec *exec);

// The chain of calls that is one shorter; 0 for that of the start function.
uint32_t exec_caller_path(const struct exec *exec, uint32_t call_path);
// The instruction of its last call; 0 if it has none.
uint32_t exec_call_of(const struct exec *exec, uint32_t call_path);

// Appends the locations of a fault and of the calls that led to it, innermost first.
void exec_fault_stack(const struct exec *exec, const struct state *state, const struct fault *fault,
                      u32_vector *locations);
