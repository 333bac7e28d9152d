// Coroutines: the stacks that makecontext starts, and that setcontext and longjmp switch between.
#pragma once
#include "features/table.h"

struct coroutines {
  struct tree stacks; // the running process's; see coroutines.c
  uint32_t started;
  uint32_t turns; // since the first started, as far as they are counted
};

static inline struct coroutines *coroutines_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_coroutines);
}

// Whether the state has, or has had, frames that none of its threads is running on.
static inline bool has_coroutines(const struct exec *exec, const struct state *state) {
  return coroutines_of(exec, state)->started;
}

// For the stacks of a process that waits.
void stacks_release(struct pool *pool, struct tree stacks);
void stacks_mark(struct terms *terms, struct map *seen, const struct tree *stacks);
