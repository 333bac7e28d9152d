// Spans, for pruning. A span is a stretch of the execution tree. It finishes when the last state in
// or below it has ended, and then knows what was read from its start on.
#pragma once
#include "exec/memory/footprint.h"
#include "features/backoff.h"

// Costs, in counted effort.
enum {
  TOUCH_COST = 24,
  PAGE_COST = 16,
  REGISTER_COST = 4,
  CANDIDATE_COST = 96,
  CONSTRAINTS_COST = 512,
  SPAN_COST = 1536,
  FIRST_CREDIT = 1 << 19,
};

struct span {
  uint32_t references; // from states and from spans below it
  bool is_spoilt, has_leak_check;
  struct span *parent;
  struct span *older; // that finished with the same key
  struct state *start;
  uint64_t key, effort;
  struct footprint footprint;
};

struct pruner {
  struct backoff *backoffs; // for each instruction
  struct map buckets;       // from a hash of the frames to the newest span that finished there
  VECTOR(struct span *) kept;
  uint64_t spent, saved, effort;
  uint64_t key;        // of the running branch, if it is worth remembering; or 0
  struct path *before; // then the path as it was before that branch
  u32_vector terms;    // working space
};

static inline struct pruner *pruner_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_prune);
}

// A state's part: the span that it is in, or NULL.
static inline struct span **span_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_prune);
}

static inline uint64_t add_effort(uint64_t a, uint64_t b) {
  return min_u64(a + b, UINT64_C(1) << 60);
}

// What pruning may still spend.
int64_t prune_credit(const struct exec *exec);
// Starts a span at the running branch, for the state and the forks that it has just made.
void span_start(struct exec *exec, uint64_t key, struct path *path, size_t first_fork);
// Adds what the span has read and cost to one that it came after.
void span_hand_up(struct exec *exec, const struct span *span, struct span *parent);
// Between these two, the effort and what is touched are the running state's.
void span_follow(struct exec *exec);
void span_pause(struct exec *exec);
// What happens after this point is not all known, so it proves nothing about other states.
void span_spoil(struct exec *exec);
void span_leave(struct exec *exec, struct state *state);
void spans_mark(struct exec *exec, struct map *seen, const struct state *state);
void spans_mark_kept(struct exec *exec, struct map *seen);
void spans_forget(struct exec *exec);
