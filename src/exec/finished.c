// Memoisation, after Yang, Pasareanu and Khurshid. The subtrees that finish with no loss are
// recorded by the digests of their lineages. A later run skips such a subtree if its path has run
// no function that has changed, and can reach none.
#include "exec/executor.h"
#include "ir/distance.h"

// The more there are, the larger a subtree must be.
enum { ROOT_DIGEST = 1, LEAST_PATHS = 2, RECORDS_PER_DOUBLING = 4096 };

uint64_t lineage_digest(struct exec *exec, struct lineage *last) {
  struct lineages *lineages = &exec->lineages;
  for (struct lineage *step = last; step && !step->digest; step = step->parent)
    VECTOR_PUSH(lineages->chain, step);
  while (lineages->chain.count) {
    struct lineage *step = VECTOR_POP(lineages->chain), *parent = step->parent;
    uint64_t own = step->kind <= STEP_FAILS
                       ? term_digest(exec->terms, &lineages->digests, step->value)
                       : digest_add(step->kind, step->value);
    step->digest =
        digest_add(parent ? parent->digest : ROOT_DIGEST, step->kind == STEP_FAILS ? ~own : own) |
        1;
    step->is_known = map_find(&lineages->known, step->digest) ||
                     (parent ? parent->is_known : map_find(&lineages->known, ROOT_DIGEST) != NULL);
  }
  return last ? last->digest : ROOT_DIGEST;
}

void exec_count_paths(const struct state *state, uint32_t paths) {
  if (state->lineage)
    state->lineage->paths += paths;
}

void finished_note(struct exec *exec, struct lineage *step) {
  struct lineages *lineages = &exec->lineages;
  if (step->parent)
    step->parent->paths = (uint32_t)min_u64((uint64_t)step->parent->paths + step->paths, INT32_MAX);
  if (step->is_partial || step->is_passing || !exec->options.notes_finished ||
      step->paths < (uint64_t)LEAST_PATHS << lineages->finished_count / RECORDS_PER_DOUBLING)
    return;
  lineages->finished_count++;
  wire_put(&lineages->finished, lineage_digest(exec, step));
  wire_put(&lineages->finished, step->paths);
}

byte_vector *exec_finished(struct exec *exec) { return &exec->lineages.finished; }

void finished_put_root(byte_vector *finished, uint64_t paths) {
  wire_put(finished, ROOT_DIGEST);
  wire_put(finished, paths);
}

bool exec_learn_finished(struct exec *exec, struct wire finished) {
  while (wire_left(&finished)) {
    uint64_t digest = wire_get(&finished) | 1;
    map_put(&exec->lineages.known, digest, wire_get(&finished) + 1);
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
    has_setjmp |= program->code.at[i].op == OP_BUILTIN && program->code.at[i].a == BUILTIN_SETJMP &&
                  distances->to_uncovered[i] != DISTANCE_NONE;
  for (uint32_t i = 1; i < program->code.count; i++) {
    const struct instruction *at = &program->code.at[i];
    bool is_goal = (at->op == OP_CALL && at->flags & FLAG_INDIRECT && has_pointer) ||
                   (at->op == OP_BUILTIN && at->a == BUILTIN_PROMISE && has_pointer) ||
                   (at->op == OP_BUILTIN && at->a == BUILTIN_LONGJMP && has_setjmp);
    has_grown |= is_goal && !goals[i];
    goals[i] |= is_goal;
  }
  return has_grown;
}

void exec_skip_finished(struct exec *exec, const bool *changed, bool *suspect,
                        const bool *is_address_taken) {
  const struct program *program = exec->program;
  bool *goals = exec->lineages.reaches_change = suspect;
  for (size_t i = 0; i < program->functions.count; i++)
    if (changed[i] && program->functions.at[i].entry) {
      goals[program->functions.at[i].entry] = true;
      watch_add(exec, program->code.at + program->functions.at[i].entry, WATCH_CHANGE);
    }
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
    if (exec->lineages.reaches_change[exec_index(exec, next)])
      return true;
    next = frame->call ? frame->call + 1 : NULL;
  }
  return exec->keeper;
}

bool finished_skip(struct exec *exec) {
  struct state *state = exec->state;
  struct lineages *lineages = &exec->lineages;
  if (state->has_run_change || state->is_trial || state->is_probe || state->script ||
      exec->reducer.depth)
    return false;
  uint64_t known = map_get(&lineages->known, lineage_digest(exec, state->lineage));
  if (!(known || (state->lineage && state->lineage->is_known)) || can_reach_change(exec) ||
      coverage_needs_test(exec, state) || coverage_has_untested(exec, state))
    return false;
  exec->counters->skipped++;
  exec->hooks.skipped(exec->hooks.context, state, known ? known - 1 : 0);
  prune_spoil(exec);
  return !exec_end(exec, ENDING_DROPPED);
}
