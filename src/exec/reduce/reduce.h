// Merging, pruning, summaries, lazy expansion and the loop bound, as the executor sees them.
#pragma once
#include "exec/exec.h"
#include "ir/analysis.h"

enum { MOST_REGIONS = 48 };

// A stretch of the program that is run on all its paths at once, so that they can be merged where
// it ends. Regions nest.
struct region {
  enum { REGION_BRANCH, REGION_CALL, REGION_ASKED, REGION_RECORDING } kind;
  struct instruction *start, *join; // a region that the harness asked for has no join
  const struct frame *below;        // the caller of the frame in which it ends
  struct path *path;                // as it was at the start
  struct lineage *lineage;          // the state's, as are its forks
  uint32_t forks;
  size_t first_fork;
  uint64_t deadline; // in counted effort
  uint64_t narrowings;
};

// Whether an attempt at one instruction has paid so far. Each failure doubles the rest after it.
struct record {
  int64_t balance; // of merging: the work that it has saved, less that which it has caused
  uint16_t rest;
  uint8_t failures, misses;
};

struct pruner {
  struct map buckets; // from a hash of the frames to the newest span that finished there
  VECTOR(struct span *) kept;
  uint64_t spent, saved, effort;
};

struct cycle_check {
  struct state *state, *earlier;
  bool has_moved;
};

struct reducer {
  struct analysis analysis;
  struct record *merge_records, *prune_records; // for each instruction
  struct region regions[MOST_REGIONS];
  unsigned depth;
  uint64_t narrowings; // counts the times that inputs left a region by no fork
  uint64_t waiting, coverage_version, forks_at_new_code;
  struct recording *recording;
  struct map summaries; // from a function, plus 1, to what summary.c keeps for it
  struct map realisations;
  struct pruner pruner;
  struct cycle_check cycle_check;
  u32_vector terms; // working space
};

struct exec;

// reduce.c

void reducer_start(struct exec *exec);
void reducer_free(struct exec *exec);
// The copy has just been made from a state, and gets shares of what that holds.
void reduced_share(struct reduced *copy);
void reduced_release(struct exec *exec, struct state *state);
// Runs the branch or switch on a term, with whatever is switched on.
bool reduce_choice(struct exec *exec, struct value subject);
// A run of few paths is easier to read if it follows each one.
bool reduce_is_awake(const struct exec *exec, enum policy policy);
bool reduce_is_converging(struct exec *exec);
bool reduce_may_merge(const struct exec *exec);
// Runs the region that the state has opened.
void reduce_region(struct exec *exec);
// Runs a call that has FLAG_WATCHED.
bool reduce_call(struct exec *exec);
// Before a builtin runs. False if the state has ended.
bool reduce_builtin(struct exec *exec);
// The state is about to run an instruction that is watched. False if it is not to.
bool reduce_arrival(struct exec *exec);
void reduce_start_turn(struct exec *exec);
void reduce_end_turn(struct exec *exec);
// The state's path has lost some inputs.
void reduce_note_loss(struct exec *exec);

static inline bool record_is_due(struct record *record) {
  if (!record->rest)
    return true;
  record->rest--;
  return false;
}
void record_note(struct record *record, bool has_paid);

// region.c

// False if there can be none, or the innermost ends there too. `join` may be JOIN_RETURN.
bool region_open(struct exec *exec, unsigned kind, uint32_t join);
void region_close(struct exec *exec);
bool region_has_ended(const struct exec *exec);
// Runs the innermost region to its end, merges what can be, and closes it. The states that
// got there are appended to `arrived`, if that is not NULL. Returns whether any were merged.
bool region_run(struct exec *exec, state_vector *arrived);
bool builtin_open_merge(struct exec *exec);
bool builtin_close_merge(struct exec *exec);

// merge.c

// Makes `kept` stand for both states, except in its path, unless that cannot be or would not pay.
bool merge_states(struct exec *exec, const struct region *region, struct state *kept,
                  const struct state *other);
// The state's values now choose by the selector, or its path has become a disjunction.
void merge_note(struct exec *exec, struct state *state, const struct instruction *at,
                term_t selector);
// The solver has done this work for the running state.
void merge_charge(struct exec *exec, uint64_t work);
bool merge_is_due(struct exec *exec, struct record *record, enum policy policy);
// Before the term is made concrete: forks so that no merged path is lost with its other values.
// Returns what it then is, which is a constant if only merging had made it symbolic.
term_t merge_undo(struct exec *exec, term_t term);

// coverage.c

// A merged path may never get a test, so the next paths to run its code are remembered too.
void coverage_insure(struct exec *exec, uint32_t discovery, uint32_t end);

// diamond.c

// Runs both sides of the branch as selects, if they are short and have no effect.
bool diamond_select(struct exec *exec, term_t condition, uint32_t join);

// prune.c

// Before a branch. Ends the state if an earlier one has done all that it could do. Otherwise
// `*key` is set if this place is worth remembering.
bool prune_check(struct exec *exec, uint64_t *key);
// After it has forked. `path` is as it was before.
void prune_remember(struct exec *exec, uint64_t key, struct path *path, size_t first_fork);
// What happens after this point is not all known, so it proves nothing about other states.
void prune_spoil(struct exec *exec);
void prune_note_leak_check(struct exec *exec);
// Between these two, the effort and what is touched are the running state's.
void prune_follow(struct exec *exec);
void prune_pause(struct exec *exec);
void prune_mark(struct exec *exec, struct map *seen, const struct span *span);
void prune_mark_kept(struct exec *exec, struct map *seen);
void prune_leave(struct exec *exec, struct state *state);
void prune_forget(struct exec *exec);

// hang.c

void hang_watch(struct exec *exec);
bool hang_check(struct exec *exec);

// summary.c

// Runs the call by a summary, or as a region, or else plainly.
bool summary_call(struct exec *exec);
// The call has been run as a region.
void summary_note_call(struct exec *exec, struct instruction *call, bool is_ripe, bool has_forked);
void summary_follow(struct exec *exec);
// Where a pointer that the function being recorded was given really points.
struct value summary_locate(struct exec *exec, struct value pointer);
// The function that is being recorded does what may turn a member's pointer into its container's.
void summary_note_widening(struct exec *exec);
void summaries_free(struct exec *exec);

// lazy.c

bool lazy_call(struct exec *exec);
bool lazy_return(struct exec *exec);
// The running state rests on a value that was made up, and has met something that may matter.
void lazy_note_fault(struct exec *exec, const struct fault *fault);
void lazy_note_new_code(struct exec *exec, uint32_t instruction);
void lazy_start_turn(struct exec *exec);
void lazy_end_turn(struct exec *exec);
bool lazy_is_abstract(const struct state *state);
void lazy_mark(struct exec *exec, struct map *seen, const struct lazy *lazy);
void lazy_release(struct exec *exec, struct lazy *lazy);

// loop_bound.c

// The running branch has made the forks from `first_fork` on.
void laps_count(struct exec *exec, size_t first_fork);
void laps_end(struct exec *exec);
void laps_release(struct exec *exec, struct laps *laps);
