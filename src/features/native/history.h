// What a path has done to the native libraries' own state.
//
// Paths take turns with one copy of the libraries. So a path keeps all that was said in those of
// its calls that changed them, and says it again when it finds them in another path's state.
#pragma once
#include "features/table.h"

// One such call, in a list that forks share. The newest is first.
struct native_history {
  uint32_t references;
  struct native_history *earlier;
  uint64_t serial, size;
  uint8_t transcript[];
};

// A state's part.
struct native_state {
  struct native_history *history;
  uint32_t retries; // the values that other paths took first, at the one call that this path varied
  bool is_retrying; // it is about to make that call
  bool has_called, is_rebuilt;
  bool is_uncertain; // a native run of the program need not get what the libraries gave
};

static inline struct native_state *native_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_native);
}

void native_history_release(struct pool *pool, struct native_history *history);
