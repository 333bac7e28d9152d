// Chooses the conditions that are worth printing.
#include "explore/invariants/inference.h"
#include "explore/record/recorder.h"

static enum certainty certainty_of(const struct inference *inference,
                                   const struct condition *condition) {
  if (inference->request->has_sized_input)
    return CERTAINTY_BOUNDED;
  return inference->is_complete    ? CERTAINTY_ALL_PATHS
         : condition->is_inductive ? CERTAINTY_INDUCTION
                                   : CERTAINTY_BOUNDED;
}

// Whether the bound is reached, as the failure of the next stricter one shows.
static bool is_tight(const struct point *point, const struct condition *condition) {
  uint64_t stricter =
      (condition->constant + (condition->relation == IS_AT_LEAST ? 1 : UINT64_MAX)) &
      width_mask(8 * point->probes.at[condition->left].size);
  VECTOR_EACH (other, point->conditions)
    if (other->relation == condition->relation && other->variables == condition->variables &&
        other->constant == stricter)
      return condition->relation != IS_UNEQUAL && !other->holds;
  return false;
}

// The variables that are reached through the same pointers as these.
static variable_set guarded_like(const struct point *point, variable_set variables) {
  variable_set alike = 0;
  for (unsigned i = 0; i < point->probes.count; i++)
    for (unsigned j = 0; j < point->probes.count && has_variable(variables, i); j++)
      alike |= (variable_set)(point->probes.at[i].pointer == point->probes.at[j].pointer) << j;
  return alike;
}

static bool may_rest_on(const struct inference *inference, const struct point *point,
                        const struct condition *condition, const struct condition *premise) {
  return premise != condition &&
         certainty_of(inference, premise) >= certainty_of(inference, condition) &&
         !(premise->variables & point->absent & ~guarded_like(point, condition->variables)) &&
         (condition_is_precondition(point, premise) ||
          !condition_is_precondition(point, condition));
}

// If `is_near`, only the conditions on its own variables count.
static bool follows(struct inference *inference, const struct point *point,
                    const struct condition *condition, const bool *is_kept,
                    const struct observation *anything, bool is_near) {
  struct terms *terms = inference->terms;
  term_t all = term_not(terms, condition_term(terms, point, condition, anything));
  for (size_t i = 0; i < point->conditions.count; i++) {
    const struct condition *premise = &point->conditions.at[i];
    if (is_kept[i] && may_rest_on(inference, point, condition, premise) &&
        !(is_near && premise->variables & ~condition->variables))
      all = term_and(terms, all, condition_term(terms, point, premise, anything));
  }
  return solver_extend(inference->prover.solver, anything->path, all, EFFORT_KEEN, NULL) ==
         ANSWER_INFEASIBLE;
}

static struct observation observe_anything(struct inference *inference, const struct point *point) {
  struct observation anything = {.path = path_new(inference->prover.solver)};
  for (unsigned i = 0; i < point->probes.count; i++) {
    anything.values[i] = term_input(inference->terms, 8 * i);
    for (unsigned byte = 1; byte < point->probes.at[i].size; byte++)
      anything.values[i] = term_concat(inference->terms, term_input(inference->terms, 8 * i + byte),
                                       anything.values[i]);
  }
  return anything;
}

static void add_kind(struct inference *inference, const struct point *point, const bool *is_kept,
                     enum invariant_kind kind, struct invariants *found) {
  struct program *program = inference->request->program;
  for (size_t i = 0; i < point->conditions.count; i++) {
    const struct condition *condition = &point->conditions.at[i];
    if (is_kept[i] && !condition->is_given &&
        condition_is_precondition(point, condition) == (kind == INVARIANT_PRECONDITION))
      VECTOR_PUSH(
          found->all,
          (struct invariant){
              kind,
              place_of(program, point->loop ? program->code_locations.at[point->loop->head] : 0),
              names_adopt(&program->names, condition_text(point, condition)),
              certainty_of(inference, condition)});
  }
}

void selection_add(struct inference *inference, const struct point *point,
                   struct invariants *found) {
  size_t count = point->conditions.count;
  bool *is_kept = xcalloc(count + 1, sizeof *is_kept);
  for (size_t i = 0; i < count; i++) {
    const struct condition *condition = &point->conditions.at[i];
    is_kept[i] = condition->holds &&
                 (!condition->needs_proof || condition->is_given || is_tight(point, condition) ||
                  certainty_of(inference, condition) != CERTAINTY_BOUNDED);
  }
  struct observation anything = observe_anything(inference, point);
  // The weaker bounds go first, or one of them might stay in the place of a stronger.
  for (unsigned is_near = 2; is_near--;)
    for (size_t i = count; i--;) {
      const struct condition *condition = &point->conditions.at[i];
      if (is_kept[i] && !condition->is_given)
        is_kept[i] = !follows(inference, point, condition, is_kept, &anything, is_near);
    }
  path_release(inference->prover.solver, anything.path);
  if (!point->loop)
    add_kind(inference, point, is_kept, INVARIANT_PRECONDITION, found);
  add_kind(inference, point, is_kept, point->loop ? INVARIANT_OF_LOOP : INVARIANT_POSTCONDITION,
           found);
  free(is_kept);
}
