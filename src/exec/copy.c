#include "exec/copy.h"

#include <string.h>

struct state *state_new(struct exec *exec) {
  size_t size = exec->features.state_bytes;
  struct state *state = memset(pool_take(exec->pool, size), 0, size);
  state->path = path_new(exec->solver);
  state->memory = memory_new(&exec->pager, exec->program);
  return state;
}

struct state *state_copy(struct exec *exec, const struct state *state, struct path *path,
                         enum copy_kind kind) {
  size_t size = exec->features.state_bytes;
  struct state *copy = memcpy(pool_take(exec->pool, size), state, size);
  memset(state_owner_part(copy), 0, exec->options.owner_bytes);
  pager_protect_all(&exec->pager);
  copy->path = path;
  copy->entry = 0;
  copy->coverage.is_new = false;
  state_set(copy, STATE_HAS_RUN, false);
  copy->memory = memory_share(&state->memory);
  copy->thread.frame = frame_copy(exec->pool, state->thread.frame);
  if (kind != COPY_FORK)
    copy->lineage = copy->past.script = NULL;
  tree_retain(copy->lineage);
  tree_retain(copy->past.script);
  tree_retain(copy->past.log);
  tree_retain(copy->coverage.trail);
  LISTENERS_EACH (listener, exec, copy)
    listener->copy(exec, copy, (struct state *)state, kind);
  return copy;
}

struct state *exec_copy(struct exec *exec, const struct state *state) {
  return state_copy(exec, state, path_share(state->path), COPY_WHOLE);
}

struct state *exec_start_trial(struct exec *exec, const struct state *state) {
  struct state *trial = exec_copy(exec, state);
  state_set(trial, STATE_TRIAL, true);
  trail_release(exec->pool, trial->coverage.trail);
  trial->coverage.trail = NULL;
  if (state->depth)
    path_freeze(exec->solver, &trial->path);
  return trial;
}

void exec_release(struct exec *exec, struct state *state) {
  if (exec->state == state)
    exec->state = NULL;
  if (!state->ending)
    lineage_spoil(state->lineage);
  lineage_release(exec, state->lineage);
  lineage_release(exec, state->past.script);
  LISTENERS_EACH (listener, exec, release)
    listener->release(exec, state);
  frames_release(exec->pool, state->thread.frame);
  log_release(exec->pool, state->past.log);
  trail_release(exec->pool, state->coverage.trail);
  memory_release(exec->pool, &state->memory);
  path_release(exec->solver, state->path);
  pool_give(exec->pool, state, exec->features.state_bytes);
}

void exec_mark(struct exec *exec, struct map *seen, const struct state *state) {
  term_mark(exec->terms, state->pending);
  path_mark(exec->solver, state->path);
  memory_mark(exec->terms, seen, &state->memory);
  frames_mark(exec->terms, seen, state->thread.frame);
  log_mark(exec->terms, seen, state->past.log);
  lineage_mark(exec, seen, state->lineage);
  lineage_mark(exec, seen, state->past.script);
  FEATURES_EACH (feature, exec)
    if (feature->part.mark)
      feature->part.mark(exec, seen, state);
}

bool states_go_on_alike(struct exec *exec, const struct state *a, const struct state *b) {
  return !((a->past.modes ^ b->past.modes) & ~(uint64_t)(STATE_HAS_RUN | STATE_HAS_STRAYS)) &&
         a->past.serials == b->past.serials && parts_agree(exec, a, b);
}

bool states_can_merge(struct exec *exec, const struct state *a, const struct state *b) {
  return !state_is(a, STATE_ALONE) && memcmp(&a->past, &b->past, sizeof a->past) == 0 &&
         parts_agree(exec, a, b);
}

void states_merge(struct exec *exec, struct state *kept, const struct state *other) {
  memory_pass_cursors(&kept->memory, &other->memory);
  kept->coverage.is_new |= other->coverage.is_new;
  kept->coverage.idle_forks =
      (uint32_t)min_u64(kept->coverage.idle_forks, other->coverage.idle_forks);
  parts_merge(exec, kept, other);
}
