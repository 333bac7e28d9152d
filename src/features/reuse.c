#include "features/reuse.h"

#include "exec/tracing/waypoints.h"
#include "features/coroutines.h"
#include "features/driver/promise.h"
#include "features/lazy.h"
#include "features/merge/merge.h"
#include "features/threads/threads.h"
#include "ir/analysis/distance.h"

// The more there are, the larger a subtree must be.
enum { LEAST_PATHS = 2, RECORDS_PER_DOUBLING = 4096 };

struct reuse {
  byte_vector finished; // pairs of a digest and a count of paths
  uint32_t finished_count;
  struct map known;     // the same, of an earlier run, with each count plus 1
  bool *reaches_change; // for each instruction, without returning; NULL unless a run is reused
};

static struct reuse *reuse_of(const struct exec *exec) { return feature_own(exec, FEATURE_reuse); }

// A state's part: whether it has run a function that differs from that of the earlier run.
static bool *has_run_change(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_reuse);
}

void reuse_count_paths(const struct state *state, uint32_t paths) {
  if (state->lineage)
    state->lineage->paths += paths;
}

static void note_finished(struct exec *exec, struct lineage *step) {
  struct reuse *reuse = reuse_of(exec);
  if (step->parent)
    step->parent->paths = (uint32_t)min_u64((uint64_t)step->parent->paths + step->paths, INT32_MAX);
  if (step->is_partial || step->is_passing || !feature_options(exec)->notes_finished ||
      step->paths < (uint64_t)LEAST_PATHS << reuse->finished_count / RECORDS_PER_DOUBLING)
    return;
  reuse->finished_count++;
  wire_put(&reuse->finished, lineage_digest(exec, step));
  wire_put(&reuse->finished, step->paths);
}

byte_vector *reuse_finished(struct exec *exec) { return &reuse_of(exec)->finished; }

void reuse_put_root(byte_vector *finished, uint64_t paths) {
  wire_put(finished, ROOT_DIGEST);
  wire_put(finished, paths);
}

bool reuse_learn(struct exec *exec, struct wire finished) {
  while (wire_left(&finished)) {
    uint64_t digest = wire_get(&finished) | 1;
    map_put(&reuse_of(exec)->known, digest, wire_get(&finished) + 1);
  }
  return !finished.failed;
}

// A call through a pointer may go to any function whose address is taken, and longjmp to any
// setjmp of a function that is running. Returns whether that adds to the goals.
static bool add_hidden_goals(const struct program *program, const struct distances *distances,
                             const bool *is_address_taken, bool *goals) {
  bool has_pointer = false, has_grown = false;
  for (size_t i = 0; i < program->functions.count; i++)
    has_pointer |= is_address_taken[i] && program->functions.at[i].entry &&
                   distances->to_uncovered[program->functions.at[i].entry] != DISTANCE_NONE;
  bool has_setjmp = false;
  for (uint32_t i = 1; i < program->code.count; i++)
    has_setjmp |= program_returns_twice(program, &program->code.at[i]) &&
                  distances->to_uncovered[i] != DISTANCE_NONE;
  for (uint32_t i = 1; i < program->code.count; i++) {
    const struct instruction *at = &program->code.at[i];
    bool is_goal = (at->op == OP_CALL && at->flags & FLAG_INDIRECT && has_pointer) ||
                   (program_calls_builtin(program, at, "promise") && has_pointer) ||
                   (program_calls_builtin(program, at, "start_coroutine") && has_pointer) ||
                   (program_calls_builtin(program, at, "longjmp") && has_setjmp);
    has_grown |= is_goal && !goals[i];
    goals[i] |= is_goal;
  }
  return has_grown;
}

void reuse_skip_finished(struct exec *exec, const bool *changed, bool *suspect,
                         const bool *is_address_taken) {
  const struct program *program = exec->program;
  bool *goals = reuse_of(exec)->reaches_change = suspect;
  for (size_t i = 0; i < program->functions.count; i++)
    if (changed[i] && program->functions.at[i].entry) {
      goals[program->functions.at[i].entry] = true;
      watch_add(exec, program->code.at + program->functions.at[i].entry, FEATURE_reuse);
    }
  feature_listen(exec, FEATURE_reuse, true);
  struct distances distances;
  distances_init(&distances, program);
  do
    distances_update(&distances, goals);
  while (add_hidden_goals(program, &distances, is_address_taken, goals));
  for (size_t i = 0; i < program->code.count; i++)
    goals[i] = distances.to_uncovered[i] != DISTANCE_NONE;
  distances_free(&distances);
}

static bool can_reach_change(const struct exec *exec) {
  const struct instruction *next = exec->thread->next;
  for (const struct frame *frame = exec->thread->frame; frame; frame = frame->caller) {
    if (reuse_of(exec)->reaches_change[exec_index(exec, next)])
      return true;
    next = frame->call ? frame->call + 1 : NULL;
  }
  return keeper_of(exec) || has_coroutines(exec, exec->state);
}

// Whether the earlier run finished that step, or one above it. They have their digests.
static bool is_below_finished(struct exec *exec, struct lineage *last) {
  const struct map *known = &reuse_of(exec)->known;
  struct lineages *lineages = &exec->lineages;
  for (struct lineage *step = last; step && !step->is_looked_up; step = step->parent)
    VECTOR_PUSH(lineages->chain, step);
  while (lineages->chain.count) {
    struct lineage *step = VECTOR_POP(lineages->chain);
    step->is_looked_up = true;
    step->is_known = map_find(known, step->digest) ||
                     (step->parent ? step->parent->is_known : map_find(known, ROOT_DIGEST) != NULL);
  }
  return last && last->is_known;
}

// Ends the running state if the earlier run has done its work.
static void skip_if_finished(struct exec *exec) {
  struct state *state = exec->state;
  struct reuse *reuse = reuse_of(exec);
  if (!reuse->reaches_change || state->ending || *has_run_change(exec, state) ||
      state_is(state, STATE_TRIAL | STATE_PROBE) || state->past.script || exec->nesting ||
      threads_of(exec, state) || lazy_has_call(exec, state))
    return;
  uint64_t known = map_get(&reuse->known, lineage_digest(exec, state->lineage));
  if (!(known || is_below_finished(exec, state->lineage)) || can_reach_change(exec) ||
      coverage_needs_test(exec, state) || merge_has_untested(exec, state))
    return;
  exec->counters->skipped++;
  exec->hooks.skipped(exec->hooks.context, state, known ? known - 1 : 0);
  TELL(exec, hidden_read);
  exec_end(exec, ENDING_DROPPED);
}

static bool skip_at_branch(struct exec *exec, struct value subject) {
  (void)subject;
  skip_if_finished(exec);
  return !exec->state->ending;
}

static bool note_arrival(struct exec *exec) {
  *has_run_change(exec, exec->state) |= is_watched_by(exec, FEATURE_reuse);
  return true;
}

// Another feature may answer the call without entering the callee.
static bool note_call(struct exec *exec) {
  const bool *reaches_change = reuse_of(exec)->reaches_change;
  *has_run_change(exec, exec->state) |=
      reaches_change && reaches_change[exec->program->functions.at[exec->at->a].entry];
  return true;
}

static void merge_part(struct exec *exec, struct state *kept, const struct state *other) {
  *has_run_change(exec, kept) |= *has_run_change(exec, other);
}

static bool start(struct exec *exec) { return feature_options(exec)->notes_finished; }

static void free_own(struct exec *exec) {
  VECTOR_FREE(reuse_of(exec)->finished);
  map_free(&reuse_of(exec)->known);
  free(reuse_of(exec)->reaches_change);
}

const struct feature reuse_feature = {
    .name = "reuse",
    .size = sizeof(struct reuse),
    .start = start,
    .free = free_own,
    .part = {.size = sizeof(bool), .agree = parts_always_agree, .merge = merge_part},
    .on = {.subtree_ends = note_finished,
           .enters = skip_if_finished,
           .branch = skip_at_branch,
           .arrives = note_arrival,
           .watched_call = note_call},
};
