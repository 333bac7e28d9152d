// The solver's entry points, and the first stages, which need no look at other constraints: a
// condition on one byte is met with that byte's domain, and any other with the path's facts.
#include "solver/solver.h"

#include "solver/assume.h"
#include "solver/path.h"
#include "solver/stages/cache.h"
#include "solver/stages/chain.h"
#include "solver/stages/one_byte.h"
#include "solver/stages/simplify.h"
#include "term/bounds.h"

// A condition that took a look at more subterms than this to decide is noted on the path.
enum { PARTS_WORTH_NOTING = 12 };

struct solver *solver_new(struct terms *terms, struct pool *pool, struct counters *counters,
                          const struct solver_options *options) {
  struct solver *solver = xmalloc(sizeof *solver);
  *solver = (struct solver){.terms = terms,
                            .pool = pool,
                            .counters = counters,
                            .options = *options,
                            .inputs = {.terms = terms, .counters = counters},
                            .tape = {.terms = terms},
                            .byte_tape = {.terms = terms},
                            .cache = cache_new()};
  solver->backend = backend_new(options->backend, terms, counters);
  if (options->second_backend != BACKEND_AUTO)
    solver->audit.second = backend_new(options->second_backend, terms, &solver->audit.counters);
  domains_init(&solver->domains);
  input_sets_forget(&solver->inputs);
  one_byte_forget(solver);
  return solver;
}

static void free_working_space(struct solver *solver) {
  evaluator_free(&solver->evaluator);
  solver->evaluated_model = 0;
  input_sets_free(&solver->inputs);
  slots_free(&solver->truths);
  map_free(&solver->range_places);
  VECTOR_FREE(solver->ranges);
  query_free(&solver->query);
  tape_free(&solver->tape);
  tape_free(&solver->byte_tape);
  slots_free(&solver->visited);
  VECTOR_FREE(solver->found);
  VECTOR_FREE(solver->conjuncts);
  VECTOR_FREE(solver->schedule);
  VECTOR_FREE(solver->consequences);
  VECTOR_FREE(solver->parts);
  VECTOR_FREE(solver->wishes);
  VECTOR_FREE(solver->step_words);
}

static void each_backend(struct solver *solver, void (*act)(struct backend *)) {
  act(solver->backend);
  if (solver->audit.second)
    act(solver->audit.second);
}

bool solver_lacked_memory(const struct solver *solver) { return solver->lacks_memory; }

void solver_stop_processes(struct solver *solver) { each_backend(solver, backend_stop_process); }

void solver_free(struct solver *solver) {
  free_working_space(solver);
  each_backend(solver, backend_free);
  statement_free(&solver->statement);
  map_free(&solver->audit.checked);
  cache_free(solver->cache);
  chain_forget(solver);
  memo_free(&solver->memo);
  domains_free(&solver->domains);
  VECTOR_FREE(solver->preferred);
  free(solver);
}

static void forget_terms(struct solver *solver) {
  solver->evaluated_model = 0;
  input_sets_forget(&solver->inputs);
  one_byte_forget(solver);
  cache_clear(solver->cache);
  chain_forget(solver);
  term_notes_free(&solver->memo.digests);
  statement_free(&solver->statement);
  map_free(&solver->audit.checked);
}

void solver_purge(struct solver *solver) {
  solver->collections++;
  forget_terms(solver);
  domains_sweep(&solver->domains);
  each_backend(solver, backend_purge);
}

void solver_shrink(struct solver *solver) {
  free_working_space(solver);
  forget_terms(solver);
  each_backend(solver, backend_shrink);
}

static uint8_t read_input(const void *path, uint32_t index) { return path_value(path, index); }

uint64_t path_evaluate(struct solver *solver, const struct path *path, term_t term) {
  if (solver->evaluated_model != path->model_name) {
    evaluator_start(&solver->evaluator, solver->terms, read_input, path);
    solver->evaluated_model = path->model_name;
  }
  solver->evaluator.context = path;
  return evaluate(&solver->evaluator, term);
}

struct bounds solver_bounds(struct solver *solver, const struct path *path, term_t term) {
  if (UNLIKELY(path->is_frozen))
    return bounds_exact(term_width(solver->terms, term), path_evaluate(solver, path, term));
  if (!solver_uses(solver, TECHNIQUE_FACTS))
    return term_bounds(solver->terms, term);
  struct bounds bounds = simplify_range(solver, path, term).bounds;
  if (UNLIKELY(solver->audit.second)) {
    audit_bounds(solver, path, term, bounds);
    stage_leave(solver);
  }
  return bounds;
}

bool solver_reads_one_byte(struct solver *solver, term_t term) {
  return input_set_is_one_byte(inputs_of(&solver->inputs, term));
}

void solver_prefer(struct solver *solver, term_t condition) {
  struct truth truth;
  if (!one_byte_truth(solver, condition, &truth))
    return;
  while (solver->preferred.count <= truth.input)
    VECTOR_PUSH(solver->preferred, (struct byte_set){0});
  solver->preferred.at[truth.input] = truth.set;
}

const u32_vector *solver_gathered(const struct solver *solver) { return &solver->query.conditions; }

static void start_query(struct solver *solver) {
  solver->query.conditions.count = 0;
  solver->sample = stopwatch_sample(solver->counters->queries++);
  if (UNLIKELY(!solver_uses(solver, TECHNIQUE_SET_CACHE)))
    input_sets_forget(&solver->inputs);
}

static bool is_decided(term_t condition) {
  return condition == TERM_TRUE || condition == TERM_FALSE;
}

// An equivalent of the condition on this path, which is a constant if the facts decide it.
static term_t apply_facts(struct solver *solver, struct path *path, term_t condition) {
  term_t known = simplify_by_lookup(solver, path, condition);
  if (is_decided(known) || !solver_uses(solver, TECHNIQUE_FACTS))
    return known;
  term_t simplified = simplify_condition(solver, path, condition);
  if (is_decided(simplified) && solver->parts.count > PARTS_WORTH_NOTING)
    assume_implied(solver, path, condition, simplified == TERM_TRUE);
  return simplified;
}

void path_constrain(struct solver *solver, struct path **path, term_t condition) {
  if (UNLIKELY((*path)->is_frozen))
    return;
  term_t simplified = apply_facts(solver, *path, condition);
  if (simplified != TERM_TRUE)
    assume_condition(solver, path_own(solver, path), condition, simplified);
}

bool path_fix_inputs(struct solver *solver, struct path **path, term_t term) {
  if ((*path)->is_frozen)
    return false;
  u32_vector inputs = {0};
  struct input_set set = inputs_of(&solver->inputs, term);
  for (uint32_t i = 0; i < set.count; i++)
    for (uint32_t input = set.at[i].first; input <= set.at[i].last; input++)
      VECTOR_PUSH(inputs, input);
  bool changed = false;
  VECTOR_EACH (input, inputs) {
    struct block_mask place = block_mask_of_input(*input);
    const struct path_node *leaf = path_leaf(*path, place.block);
    changed |= !leaf || !(leaf->fixed & place.mask);
    term_t byte = term_input(solver->terms, *input);
    term_t value = term_constant(solver->terms, 8, path_evaluate(solver, *path, byte));
    path_constrain(solver, path, term_binary(solver->terms, TERM_EQ, byte, value));
  }
  VECTOR_FREE(inputs);
  return changed;
}

static struct byte_set domain_set(const struct solver *solver, const struct path *path,
                                  uint32_t input) {
  return domain_at(&solver->domains, path_domain(path, input))->set;
}

static bool is_alone(struct solver *solver, const struct path *path, uint32_t input) {
  return solver_uses(solver, TECHNIQUE_INDEPENDENCE) && !path_is_linked(solver, path, input);
}

// As chain_solve, but a goal on one byte may need no more than that byte's domain.
static enum answer solve(struct solver *solver, const struct path *path, term_t goal,
                         enum effort effort, struct path **solved) {
  struct truth truth;
  stage_enter(solver, STAGE_VALUE_SETS);
  if (!one_byte_truth(solver, goal, &truth))
    return chain_solve(solver, path, goal, effort, solved);
  struct byte_set possible = byte_set_and(domain_set(solver, path, truth.input), truth.set);
  if (!byte_set_is_empty(possible) && !is_alone(solver, path, truth.input))
    return chain_solve(solver, path, goal, effort, solved);
  solver->counters->stages[STAGE_VALUE_SETS].answers++;
  if (byte_set_is_empty(possible))
    return ANSWER_INFEASIBLE;
  *solved = path_copy(solver, path);
  path_set_domain(solver, *solved, truth.input, possible);
  return ANSWER_FEASIBLE;
}

// For a condition that the model does not satisfy, and its equivalent on the path.
static enum answer find_other(struct solver *solver, struct path *path, term_t condition,
                              term_t goal, enum effort effort, struct path **extended) {
  struct path *solved = NULL;
  enum answer answer = solve(solver, path, goal, effort, &solved);
  stage_enter(solver, STAGE_RECORD);
  if (answer == ANSWER_INFEASIBLE)
    assume_implied(solver, path, condition, false);
  if (answer == ANSWER_FEASIBLE && extended) {
    assume_condition(solver, solved, condition, goal);
    *extended = solved;
  } else {
    path_release(solver, solved);
  }
  return answer;
}

static enum answer extend(struct solver *solver, struct path *path, term_t condition,
                          enum effort effort, struct path **extended) {
  stage_enter(solver, STAGE_FACTS);
  term_t goal = apply_facts(solver, path, condition);
  if (goal == TERM_FALSE) {
    solver->counters->stages[STAGE_FACTS].answers++;
    return ANSWER_INFEASIBLE;
  }
  stage_enter(solver, STAGE_MODEL);
  if (!path_evaluate(solver, path, goal))
    return find_other(solver, path, condition, goal, effort, extended);
  solver->counters->stages[STAGE_MODEL].answers++;
  if (extended) {
    *extended = path_share(path);
    if (goal != TERM_TRUE)
      assume_condition(solver, path_own(solver, extended), condition, goal);
  }
  return ANSWER_FEASIBLE;
}

enum answer solver_extend(struct solver *solver, struct path *path, term_t condition,
                          enum effort effort, struct path **extended) {
  if (UNLIKELY(path->is_frozen)) {
    bool holds = path_evaluate(solver, path, condition);
    if (holds && extended)
      *extended = path_share(path);
    return holds ? ANSWER_FEASIBLE : ANSWER_INFEASIBLE;
  }
  start_query(solver);
  enum answer answer = extend(solver, path, condition, effort, extended);
  if (UNLIKELY(solver->audit.second))
    audit_answer(solver, path, condition, answer);
  stage_leave(solver);
  return answer;
}

// The commonest branch of all. False if the byte's domain alone cannot settle it.
static bool branch_on_byte(struct solver *solver, struct path **path, const struct truth *truth,
                           struct branch *branch) {
  branch->taken = byte_set_has(&truth->set, path_value(*path, truth->input));
  struct byte_set domain = domain_set(solver, *path, truth->input);
  struct byte_set side = branch->taken ? truth->set : byte_set_not(truth->set);
  struct byte_set other = byte_set_and(domain, byte_set_not(side));
  if (byte_set_is_empty(other))
    return true;
  if (!is_alone(solver, *path, truth->input))
    return false;
  branch->other = ANSWER_FEASIBLE;
  branch->other_path = path_copy(solver, *path);
  path_set_domain(solver, branch->other_path, truth->input, other);
  path_set_domain(solver, path_own(solver, path), truth->input, byte_set_and(domain, side));
  return true;
}

static struct branch take_branch(struct solver *solver, struct path **path, term_t condition,
                                 enum effort effort) {
  stage_enter(solver, STAGE_VALUE_SETS);
  struct branch branch = {.other = ANSWER_INFEASIBLE};
  struct truth truth;
  if (one_byte_truth(solver, condition, &truth) && branch_on_byte(solver, path, &truth, &branch)) {
    solver->counters->stages[STAGE_VALUE_SETS].answers++;
    return branch;
  }
  stage_enter(solver, STAGE_FACTS);
  term_t simplified = apply_facts(solver, *path, condition);
  if (is_decided(simplified)) {
    solver->counters->stages[STAGE_FACTS].answers++;
    branch.taken = simplified == TERM_TRUE;
    return branch;
  }
  branch.taken = path_evaluate(solver, *path, simplified);
  term_t sides[2] = {term_not(solver->terms, condition), condition};
  term_t goals[2] = {simplified == condition ? sides[0] : term_not(solver->terms, simplified),
                     simplified};
  branch.other = find_other(solver, *path, sides[!branch.taken], goals[!branch.taken], effort,
                            &branch.other_path);
  if (branch.other == ANSWER_UNKNOWN)
    branch.other_path = path_share(*path);
  if (branch.other != ANSWER_INFEASIBLE)
    assume_condition(solver, path_own(solver, path), sides[branch.taken], goals[branch.taken]);
  return branch;
}

struct branch solver_branch(struct solver *solver, struct path **path, term_t condition,
                            enum effort effort) {
  if (UNLIKELY((*path)->is_frozen))
    return (struct branch){path_evaluate(solver, *path, condition), ANSWER_INFEASIBLE, NULL};
  start_query(solver);
  struct path *before = UNLIKELY(solver->audit.second) ? path_share(*path) : NULL;
  struct branch branch = take_branch(solver, path, condition, effort);
  if (before) {
    audit_answer(solver, before, branch.taken ? term_not(solver->terms, condition) : condition,
                 branch.other);
    path_release(solver, before);
  }
  stage_leave(solver);
  return branch;
}
