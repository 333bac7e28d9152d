// When a way of following fewer paths is worth trying.
#pragma once
#include "features/table.h"

// Whether an attempt at one instruction has paid so far. Each failure doubles the rest after it.
struct backoff {
  int64_t balance; // of merging: the work that it has saved, less that which it has caused
  uint16_t rest;
  uint8_t failures, misses;
};

static inline bool backoff_is_due(struct backoff *backoff) {
  if (!backoff->rest)
    return true;
  backoff->rest--;
  return false;
}

static inline void backoff_note(struct backoff *backoff, bool has_paid) {
  enum { MOST_FAILURES = 12 };
  backoff->failures = has_paid ? 0 : (uint8_t)min_u64(backoff->failures + 1U, MOST_FAILURES);
  backoff->rest = (uint16_t)((1U << backoff->failures) / 4);
}

// A run of few paths is easier to read if it follows each one.
static inline bool policy_is_awake(const struct exec *exec, enum policy policy) {
  enum { FEW_FORKS = 24 };
  return policy == POLICY_INSISTED ||
         (policy == POLICY_IF_IT_PAYS && exec->counters->forks >= FEW_FORKS);
}
