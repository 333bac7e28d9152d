// Makes, copies and merges states, with their parts. exec.h has how they are freed and marked.
#pragma once
#include "exec/executor.h"

// With one thread, which has no frame yet.
struct state *state_new(struct exec *exec);
// The copy has `path` instead. Only a fork keeps the lineage and the script.
struct state *state_copy(struct exec *exec, const struct state *state, struct path *path,
                         enum copy_kind kind);

static inline struct state *exec_snapshot(struct exec *exec, const struct state *state,
                                          struct path *path) {
  return state_copy(exec, state, path, COPY_SNAPSHOT);
}

// Whether the state may stand for others, or another for it.
static inline bool state_is_ordinary(const struct state *state) {
  return !state_is(state, STATE_TRIAL | STATE_PROBE | STATE_NO_FORKS | STATE_ALONE);
}

// Whether the two would go on in the same way, if they had the same registers, memory and path.
bool states_go_on_alike(struct exec *exec, const struct state *a, const struct state *b);
// Whether one test could also tell what both have done.
bool states_can_merge(struct exec *exec, const struct state *a, const struct state *b);
// Makes `kept` stand for both, in all but its registers, its memory's bytes, its path and lineage.
void states_merge(struct exec *exec, struct state *kept, const struct state *other);
