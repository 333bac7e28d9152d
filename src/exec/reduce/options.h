// Which ways of following fewer paths are on, and what a state carries for them.
#pragma once
#include "base/vector.h"

#include <stdbool.h>

enum policy {
  POLICY_OFF,
  POLICY_IF_IT_PAYS,
  POLICY_INSISTED, // the user named it, so it gets larger budgets and does not watch its cost
};

struct reduce_options {
  enum policy merge, prune, summaries;
  bool obeys_merge_calls; // klee_open_merge and klee_close_merge
  uint64_t loop_bound;    // 0 for none
  u32_vector lazy_functions;
};

struct reduced {
  struct event *selectors; // the conditions by which merged values choose
  struct event *untested;  // the discoveries of merged paths, each with the path's condition
  struct span *span;
  struct laps *laps;
  struct lazy *lazy;
  uint32_t turns; // since it was forked
  bool is_apart;  // it has done something in this region that cannot be merged
  bool is_cut;    // by the loop bound, if it is feasible
  bool awaits_signal;
};
