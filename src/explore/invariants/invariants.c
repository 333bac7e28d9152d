// An inference follows the function's paths within bounds, and keeps the proposals that hold on all
// of them. If paths were left out, it then finds the largest inductive set among those, as Houdini
// does: it assumes all of them at each loop's head, drops those that fail, and starts again.
#include "exec/checks/fault.h"
#include "explore/invariants/inference.h"

enum { USUAL_LOOP_BOUND = 8, MOST_OBSERVATIONS = 4000 }; // the second is for each point

static bool record(void *context, struct prover *prover, uint32_t instruction) {
  struct inference *inference = context;
  struct point *point = point_here(inference, instruction);
  if (!point)
    return true;
  if (point->observations.count == MOST_OBSERVATIONS) {
    prover_note_gap(prover, xstrdup("there are too many paths or turns to keep"),
                    user_location(prover->exec));
    return false;
  }
  struct observation observation =
      point_observe(inference, point == &inference->start ? inference->points.at : point);
  path_share(observation.path);
  point->unknown |= observation.unknown;
  point->absent |= observation.absent;
  VECTOR_PUSH(point->observations, observation);
  return point != inference->points.at;
}

static bool check_step(void *context, struct prover *prover, uint32_t instruction) {
  (void)prover;
  struct inference *inference = context;
  struct point *point = point_here(inference, instruction);
  if (!point || point == &inference->start)
    return true;
  struct observation observation = point_observe(inference, point);
  inference->has_weakened |=
      conditions_check(inference, point, &observation, CLAIM_INDUCTIVE) && point->loop;
  return point->loop;
}

static term_t assume_step(void *context, struct prover *prover, const struct loop *loop) {
  (void)prover;
  struct inference *inference = context;
  const struct point *point = point_here(inference, loop->head);
  if (!point)
    return TERM_TRUE;
  struct observation observation = point_observe(inference, point);
  term_t all = TERM_TRUE;
  VECTOR_EACH (condition, point->conditions)
    if (condition->is_inductive &&
        !(condition->variables & (observation.unknown | observation.absent)))
      all = term_and(inference->terms, all,
                     condition_term(inference->terms, point, condition, &observation));
  return all;
}

// A value that the path has fixed may have become a constant in only one of them.
static bool are_equal(const struct inference *inference, const struct observation *observation,
                      unsigned first, unsigned second) {
  struct terms *terms = inference->terms;
  term_t a = observation->values[first], b = observation->values[second];
  return a == b || (a && b && term_width(terms, a) == term_width(terms, b) &&
                    solver_extend(inference->prover.solver, observation->path,
                                  term_not(terms, term_binary(terms, TERM_EQ, a, b)), EFFORT_MODEST,
                                  NULL) == ANSWER_INFEASIBLE);
}

// At a loop's head, `old(n)` adds nothing to an `n` that is always the same.
static variable_set unchanged_parameters(const struct inference *inference,
                                         const struct point *point) {
  variable_set unchanged = 0;
  for (unsigned local = 0; point->loop && local < point->probes.count; local++)
    for (unsigned old = 0; old < local && !has_variable(point->inputs, local); old++) {
      bool is_same = point->probes.at[old].name == point->probes.at[local].name;
      for (size_t i = 0; is_same && i < point->observations.count; i++)
        is_same = are_equal(inference, &point->observations.at[i], old, local);
      unchanged |= (variable_set)is_same << old;
    }
  return unchanged;
}

static void confirm(struct inference *inference, struct point *point) {
  size_t count = point->observations.count;
  if (!count)
    return;
  variable_set present = 0;
  VECTOR_EACH (observation, point->observations)
    present |= ~observation->absent;
  point->unknown |= ~present | unchanged_parameters(inference, point);
  templates_propose(inference, point);
  // The longest paths refute the most.
  while (count--)
    conditions_check(inference, point, &point->observations.at[count], CLAIM_HOLDS);
  if (point->loop)
    return;
  VECTOR_EACH (condition, point->conditions)
    condition->is_given = condition->holds && condition_is_precondition(point, condition);
  VECTOR_EACH (observation, inference->start.observations)
    conditions_check(inference, point, observation, CLAIM_GIVEN);
}

static void claim_induction(struct inference *inference, bool is_claimed) {
  VECTOR_EACH (point, inference->points)
    VECTOR_EACH (condition, point->conditions)
      condition->is_inductive = is_claimed && condition->holds;
}

// Returns why nothing is proved, for the caller to free; or NULL.
static char *induce(struct inference *inference) {
  struct prover *prover = &inference->prover;
  prover->unrolls = false;
  prover->feature_options.reduce.loop_bound = 0;
  prover->hooks =
      (struct prover_hooks){.context = inference, .arrive = check_step, .assumption = assume_step};
  claim_induction(inference, true);
  do {
    inference->has_weakened = false;
    prover_run(prover, &inference->request->options->arguments);
  } while (inference->has_weakened && !prover->gap);
  if (!prover->gap)
    return NULL;
  claim_induction(inference, false);
  return xstrdup(prover->gap);
}

static void explore_within_bounds(struct inference *inference) {
  const struct explore_options *options = inference->request->options;
  uint64_t bound = options->loop_bound ? options->loop_bound : USUAL_LOOP_BOUND;
  inference->prover = (struct prover){.program = inference->request->program,
                                      .loops = &inference->loops,
                                      .marks = &inference->marks,
                                      .hooks = {.context = inference, .arrive = record},
                                      .unrolls = true,
                                      .max_paths = options->max_proof_paths,
                                      .max_recursion = bound};
  struct exec_options exec_options = {
      .features = feature_table,
      .feature_options = &(struct feature_options){.reduce.loop_bound = bound},
      .substitutes = technique_on(options->solver.techniques, TECHNIQUE_EQUALITIES),
      .ending_kinds = finding_set_without(finding_set_of_frontend(NULL), options->unchecked),
      .unchecked = options->unchecked,
      .max_symbolic_size = options->max_symbolic_size,
      .stop = options->solver.stop};
  prover_start(&inference->prover, &exec_options, &options->solver);
  prover_run(&inference->prover, &options->arguments);
  inference->is_complete = !inference->prover.gap;
}

void invariants_find(const struct invariant_request *request, struct invariants *found) {
  struct inference inference = {.request = request, .terms = request->program->terms};
  loops_find(&inference.loops, request->program, true);
  points_find(&inference);
  explore_within_bounds(&inference);
  found->paths = inference.prover.paths;
  found->returns = inference.points.at->observations.count;
  found->unexplored = inference.is_complete ? NULL : xstrdup(inference.prover.gap);
  VECTOR_EACH (point, inference.points)
    confirm(&inference, point);
  if (!inference.is_complete && !request->has_sized_input)
    found->unproved = induce(&inference);
  VECTOR_EACH (point, inference.points) {
    selection_add(&inference, point, found);
    point_free(&inference, point);
  }
  point_free(&inference, &inference.start);
  VECTOR_FREE(inference.points);
  prover_free(&inference.prover);
  map_free(&inference.marks);
  loops_free(&inference.loops);
}

void invariants_free(struct invariants *found) {
  VECTOR_FREE(found->all);
  free(found->unexplored);
  free(found->unproved);
}
