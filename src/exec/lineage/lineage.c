// Grows lineages, and follows the scripts of states that are being rebuilt.
#include "exec/lineage/lineage.h"

#include "exec/branch.h"
#include "exec/turn.h"

struct lineage *lineage_new(struct exec *exec, struct lineage *parent, enum step_kind kind,
                            uint32_t value) {
  struct lineage *step = pool_take(exec->pool, sizeof *step);
  *step = (struct lineage){.references = 1,
                           .length = parent ? parent->length + 1 : 1,
                           .parent = parent,
                           .value = value,
                           .kind = (uint8_t)kind};
  return step;
}

void lineage_add(struct exec *exec, struct state *state, enum step_kind kind, uint32_t value) {
  if (UNLIKELY(state_is(state, STATE_TRIAL)))
    return;
  state->lineage = lineage_new(exec, state->lineage, kind, value);
  state->lineage->discovery = state->coverage.discovery;
  state->lineage->is_passing = exec->nesting || state_is(state, STATE_PROBE) || state->past.script;
}

void lineage_release(struct exec *exec, struct lineage *step) {
  for (struct lineage *parent; step && !--step->references; step = parent) {
    parent = step->parent;
    if (step->paths)
      TELL(exec, subtree_ends, step);
    pool_give(exec->pool, step, sizeof *step);
  }
}

void lineage_return(struct exec *exec, struct state *state, struct lineage *ancestor) {
  tree_retain(ancestor);
  lineage_release(exec, state->lineage);
  state->lineage = ancestor;
}

void lineage_spoil(struct lineage *step) {
  for (; step && !step->is_partial; step = step->parent)
    step->is_partial = true;
}

void lineage_mark(struct exec *exec, struct map *seen, const struct lineage *step) {
  for (; step && first_visit(seen, step, step->references); step = step->parent)
    if (step->kind <= STEP_FAILS)
      term_mark(exec->terms, step->value);
}

term_t lineage_condition(struct exec *exec, const struct lineage *step) {
  return step->kind == STEP_HOLDS   ? step->value
         : step->kind == STEP_FAILS ? term_not(exec->terms, step->value)
                                    : TERM_TRUE;
}

term_t lineage_since(struct exec *exec, const struct lineage *step,
                     const struct lineage *ancestor) {
  term_t all = TERM_TRUE;
  for (; step != ancestor; step = step->parent)
    all = term_and(exec->terms, lineage_condition(exec, step), all);
  return all;
}

struct lineage *lineage_common(struct lineage *a, struct lineage *b) {
  while (a && b && a != b)
    if (a->length > b->length)
      a = a->parent;
    else
      b = b->parent;
  return a == b ? a : NULL;
}

void script_skip(struct exec *exec, struct state *state) {
  struct lineage *step = state->past.script;
  tree_retain(state->past.script = step->parent);
  lineage_release(exec, step);
}

// Conditions are gained as soon as their inputs exist, so the branches on the way are all decided.
bool script_follow(struct exec *exec) {
  struct state *state = exec->state;
  while (state->past.script && state->past.script->kind != STEP_INPUT &&
         state->past.script->kind != STEP_CHOICE) {
    struct lineage step = *state->past.script;
    term_t condition = lineage_condition(exec, &step);
    script_skip(exec, state);
    if (step.kind == STEP_HINT) {
      path_suggest(exec->solver, &state->path, step.value >> 8, (uint8_t)step.value);
    } else if (step.kind == STEP_PROBE) {
      state_set(state, STATE_TRIAL, true);
      path_freeze(exec->solver, &state->path);
    } else {
      state->pending = condition;
      state->effort = check_effort(exec);
      if (!solve_pending(exec))
        return false;
    }
  }
  return true;
}

uint32_t lineage_take(struct exec *exec, enum step_kind kind, uint32_t usual) {
  struct state *state = exec->state;
  if (state->past.script && state->past.script->kind == kind) {
    usual = state->past.script->value;
    script_skip(exec, state);
  }
  lineage_add(exec, state, kind, usual);
  exec->narrowings++; // so that a merge keeps the step
  if (state->past.script)
    exec->request = exec_follow_script;
  return usual;
}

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
  }
  return last ? last->digest : ROOT_DIGEST;
}

void lineages_free(struct lineages *lineages) {
  term_notes_free(&lineages->saved);
  term_notes_free(&lineages->digests);
  VECTOR_FREE(lineages->chain);
  VECTOR_FREE(lineages->contents);
}
