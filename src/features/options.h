// What the features are asked to do.
#pragma once
#include "base/vector.h"
#include "features/combinations.h"

#include <stdbool.h>

enum policy {
  POLICY_OFF,
  POLICY_IF_IT_PAYS,
  POLICY_INSISTED, // the user named it, so it gets larger budgets and does not watch its cost
};

// The ways of following fewer paths.
struct reduce_options {
  enum policy merge, prune, summaries, state_cache, symmetry;
  bool obeys_merge_calls; // klee_open_merge and klee_close_merge
  uint64_t loop_bound;    // 0 for none
  u32_vector lazy_functions;
};

struct feature_options {
  struct reduce_options reduce;
  mode_set asked;           // for by the user
  bool notes_finished;      // subtrees, for a later run to reuse
  bool is_concolic;         // a concolic searcher has seeds
  bool has_seeds;           // several, whose paths may be the same
  uint64_t max_index_forks; // an index with up to this many values may be forked on
  bool allocations_fail;
  bool bounds_preemptions;
  uint64_t max_preemptions;
  uint64_t max_interrupts;         // of each handler, on a path
  bool omits_spurious_events;      // waits end only when woken, and weak exchanges are strong
  struct proof *proof;             // by which loops with invariants are cut short; or NULL
  struct occurrences *occurrences; // NULL unless the program has the builtin for them
  struct unset_marks *marks;       // NULL unless the run looks for where unset bits came from
};

// For the executor's options.
extern const struct feature *const feature_table[];
