// Merging: paths that fork inside a region become one state where it ends.
//
// A region is run depth first within one turn, so searchers never see a state that waits in one.
#pragma once
#include "exec/copy.h"
#include "features/backoff.h"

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

struct merger {
  struct backoff *backoffs;            // for each instruction
  struct region regions[MOST_REGIONS]; // as many are open as the executor's `nesting` says
  uint32_t join;                       // of the running branch, or JOIN_NONE
  bool has_region;                     // it has opened one
  uint64_t saved, caused;              // the solver's work, by all merges together
  uint64_t coverage_version, forks_at_new_code;
};

// A state's part. An entry's count is the length of its list from it on.
struct merged {
  struct log_entry *selectors; // the conditions by which merged values choose
  struct log_entry *untested;  // the discoveries of merged paths, each with the path's condition
  uint32_t unpaid;             // merges since its last symbolic branch
  bool is_apart;               // it has done something in this region that cannot be merged
};

static inline struct merger *merger_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_merge);
}

static inline struct merged *merged_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_merge);
}

static inline bool may_merge(const struct exec *exec) {
  return state_is_ordinary(exec->state) && !merged_of(exec, exec->state)->is_apart;
}

// branches.c

bool merge_is_due(struct exec *exec, struct backoff *backoff, enum policy policy);
// The request that runs the region which the state has opened.
void merge_run_region(struct exec *exec);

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
// At a symbolic branch, which the merged paths now share. A merge just before the end saves
// nothing.
void merge_pay(struct exec *exec);
// Before the term is made concrete: forks so that no merged path is lost with its other values.
// Returns what it then is, which is a constant if only merging had made it symbolic.
term_t merge_undo(struct exec *exec, term_t term);

// diamond.c

// Runs both sides of the branch as selects, if they are short and have no effect.
bool diamond_select(struct exec *exec, term_t condition, uint32_t join);

// untested.c

bool merge_has_untested(struct exec *exec, struct state *state);
// The part of `path` that runs code which a merged state owes a test; NULL if there is none.
struct path *merge_path_for_untested(struct exec *exec, const struct state *state,
                                     struct path *path);
// A path that exits gets a test if it has run code again that a merged path still owes one.
void merge_claim_insurance(struct exec *exec);
// Adds the discoveries of the untested paths that the path's model takes.
void merge_credit_untested(struct exec *exec, struct witness *witness, const struct state *state,
                           const struct path *path);
