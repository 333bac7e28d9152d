// The loop bound: how often one path may fork at a branch of the user's code and go round again,
// before it gets to where that branch's sides meet.
#include "exec/checks/fault.h"
#include "exec/tracing/waypoints.h"
#include "features/table.h"

// It is never changed once it is made.
struct laps {
  uint32_t references, count;
  struct lap {
    uint32_t location; // which the two copies of a loop's test share
    uint32_t join, frame_depth;
    uint32_t count;
  } at[];
};

// A state's part.
struct bound {
  struct laps *laps;
  bool is_cut; // by the bound, if it is feasible
};

static struct bound *bound_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_loop_bound);
}

static size_t laps_size(uint32_t count) { return sizeof(struct laps) + count * sizeof(struct lap); }

static void laps_release(struct exec *exec, struct laps *laps) {
  if (laps && !--laps->references)
    pool_give(exec->pool, laps, laps_size(laps->count));
}

static uint32_t frame_depth(const struct frame *frame) {
  uint32_t depth = 0;
  for (; frame; frame = frame->caller)
    depth++;
  return depth;
}

// Replaces the state's laps with those that pass the test, and `added` if it is not NULL.
static void rewrite(struct exec *exec, struct state *state, const struct lap *added,
                    bool (*stays)(const struct lap *, const struct lap *),
                    const struct lap *model) {
  struct laps *old = bound_of(exec, state)->laps;
  uint32_t count = added != NULL;
  for (uint32_t i = 0; old && i < old->count; i++)
    count += stays(&old->at[i], model);
  if (!added && (!old || count == old->count))
    return;
  struct laps *laps = bound_of(exec, state)->laps = pool_take(exec->pool, laps_size(count));
  *laps = (struct laps){.references = 1};
  for (uint32_t i = 0; old && i < old->count; i++)
    if (stays(&old->at[i], model))
      laps->at[laps->count++] = old->at[i];
  if (added)
    laps->at[laps->count++] = *added;
  laps_release(exec, old);
}

static bool is_other_branch(const struct lap *lap, const struct lap *model) {
  return lap->location != model->location || lap->frame_depth != model->frame_depth;
}

static bool goes_on(const struct lap *lap, const struct lap *model) {
  return lap->frame_depth < model->frame_depth ||
         (lap->frame_depth == model->frame_depth && lap->join != model->join);
}

static bool end_laps(struct exec *exec) {
  if (is_watched_by(exec, FEATURE_loop_bound))
    rewrite(exec, exec->state, NULL, goes_on,
            &(struct lap){.join = exec_index(exec, exec->at),
                          .frame_depth = frame_depth(exec->thread->frame)});
  return true;
}

// The first copy of a loop's test is not in the loop, but goes where the second does.
static bool goes_round(struct exec *exec, uint32_t join, uint32_t next) {
  const struct function *function = exec->thread->frame->function;
  const uint32_t *locations = exec->program->code_locations.at;
  uint32_t branch = exec_index(exec, exec->at);
  for (uint32_t copy = branch; copy < function->end; copy++) {
    const struct instruction *at = &exec->program->code.at[copy];
    if (locations[copy] == locations[branch] && at->op == exec->at->op && at->c == exec->at->c &&
        at->result == exec->at->result && next != join &&
        branch_repeats(&exec->analysis, function, copy, next))
      return true;
  }
  return false;
}

static void count_lap(struct exec *exec, struct state *state, struct lap lap) {
  if (!goes_round(exec, lap.join, exec_index(exec, state_thread(state)->next)))
    return;
  const struct laps *laps = bound_of(exec, state)->laps;
  for (uint32_t i = 0; laps && i < laps->count; i++)
    if (!is_other_branch(&laps->at[i], &lap))
      lap.count = laps->at[i].count + 1;
  rewrite(exec, state, &lap, is_other_branch, &lap);
  bound_of(exec, state)->is_cut = lap.count > feature_options(exec)->reduce.loop_bound;
}

static void count_laps(struct exec *exec, size_t first_fork) {
  const struct frame *frame = exec->thread->frame;
  if (exec->forks->count == first_fork || frame->function->in_runtime ||
      !feature_options(exec)->reduce.loop_bound)
    return;
  uint32_t branch = exec_index(exec, exec->at);
  struct lap lap = {exec->program->code_locations.at[branch],
                    join_of(&exec->analysis, frame->function, branch), frame_depth(frame), 1};
  if (lap.join != JOIN_NONE && lap.join != JOIN_RETURN)
    watch_add(exec, exec->program->code.at + lap.join, FEATURE_loop_bound);
  watch_add(exec, frame->call + 1, FEATURE_loop_bound);
  for (size_t i = first_fork; i < exec->forks->count; i++)
    if (!state_is(exec->forks->at[i], STATE_PROBE))
      count_lap(exec, exec->forks->at[i], lap);
  count_lap(exec, exec->state, lap);
  if (bound_of(exec, exec->state)->is_cut)
    lose(exec, LOSS_LOOP_BOUND, "");
}

static void end_if_cut(struct exec *exec) {
  if (!bound_of(exec, exec->state)->is_cut)
    return;
  exec->at = exec->program->code.at + exec->state->site;
  lose(exec, LOSS_LOOP_BOUND, "");
}

static void copy_part(struct exec *exec, struct state *copy, struct state *original,
                      enum copy_kind kind) {
  (void)original;
  if (kind == COPY_SNAPSHOT)
    *bound_of(exec, copy) = (struct bound){0};
  tree_retain(bound_of(exec, copy)->laps);
}

static void release_part(struct exec *exec, struct state *state) {
  laps_release(exec, bound_of(exec, state)->laps);
}

static bool start(struct exec *exec) { return feature_options(exec)->reduce.loop_bound; }

const struct feature loop_bound_feature = {
    .name = "loop-bound",
    .start = start,
    .part = {sizeof(struct bound), copy_part, release_part, .agree = parts_always_agree},
    .on = {.enters = end_if_cut, .branched = count_laps, .arrives = end_laps},
};
