// Coroutines: the stacks that makecontext starts, and that setcontext and longjmp switch between.
#pragma once
#include "features/table.h"

struct coroutines {
  struct tree stacks; // of struct stack; see coroutines.c
  uint32_t started;
};

static inline struct coroutines *coroutines_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_coroutines);
}

// Whether the state has, or has had, frames that none of its threads is running on.
static inline bool has_coroutines(const struct exec *exec, const struct state *state) {
  return coroutines_of(exec, state)->started;
}
