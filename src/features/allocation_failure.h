// With allocations that may fail, each path counts those that it has made.
#pragma once
#include "features/table.h"

static inline uint32_t *allocations_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_allocation_failure);
}
