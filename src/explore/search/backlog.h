// States whose pending conditions were too hard for a first attempt. They wait apart, so that one
// hard query cannot take the whole run, and each level of effort gets a share of the work done.
#pragma once
#include "exec/exec.h"

struct backlog {
  state_vector states[2]; // that wait for keen effort, and for full effort
  size_t taken[2];        // how many of the first of them have left
  uint64_t charged[2];
  size_t attempted; // the level of an attempt that is yet to be charged, plus 1; or 0
  uint64_t turn_began_at;
  uint64_t wasted; // in the searchers' turns that added a state here
  bool has_grown;  // in this turn
};

static inline size_t backlog_count(const struct backlog *backlog) {
  return backlog->states[0].count - backlog->taken[0] + backlog->states[1].count -
         backlog->taken[1];
}

// Whether the state belongs in the backlog.
static inline bool backlog_wants(const struct state *state) {
  return state->pending && state->effort >= EFFORT_KEEN;
}

void backlog_add(struct backlog *backlog, struct state *state);
// The oldest state of a level whose share allows an attempt, or of any level if `idle`; else NULL.
struct state *backlog_take(struct backlog *backlog, const struct counters *counters, bool idle);
// The state that would have waited longest; NULL if there is none.
struct state *backlog_take_last(struct backlog *backlog);
struct state *backlog_at(const struct backlog *backlog, size_t index);
void backlog_free(struct backlog *backlog);
