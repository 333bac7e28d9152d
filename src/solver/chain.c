// The chain runs on the constraints nearest the goal, and runs again on more of them for as long as
// those that were left out are what stands in the way.
#include "solver/chain.h"

#include "solver/backends.h"
#include "solver/cache.h"
#include "solver/stages.h"

#include <stddef.h>

enum { FIRST_CONDITIONS = 48, WIDENING = 6, MOST_QUICK_CONDITIONS = 256 };

static const struct stage {
  enum answer (*run)(struct solver *solver);
  size_t counter;
  enum technique technique;
  bool is_costly; // so that its answers are worth keeping
} stages[] = {
#define STAGE(run, counter, technique, is_costly) \
  {run, offsetof(struct counters, counter), TECHNIQUE_##technique, is_costly}
    STAGE(cache_find_core, core_cache_answers, QUERY_CACHE, false),
    STAGE(cache_find_model, query_cache_answers, QUERY_CACHE, false),
    STAGE(order_refute, order_answers, ORDER_GRAPH, false),
    STAGE(search_nearby, search_answers, LOCAL_SEARCH, false),
    STAGE(cache_try_models, model_cache_answers, MODEL_CACHE, false),
    STAGE(enumerate_domains, enumeration_answers, ENUMERATION, true),
    STAGE(enumerate_latest_bytes, enumeration_answers, ENUMERATION, true),
#undef STAGE
};

static void clear_results(struct query *query) {
  query->changes.count = query->core.count = query->core_inputs.count = 0;
}

// Checks a stage's answer, and keeps it if it was costly. A model that fails is no answer.
static enum answer conclude(struct solver *solver, enum answer answer, bool is_costly,
                            struct path **solved) {
  bool keeps_cores = solver_uses(solver, TECHNIQUE_QUERY_CACHE);
  if (answer == ANSWER_INFEASIBLE && solver->query.core.count && keeps_cores)
    cache_keep_core(solver);
  if (answer != ANSWER_FEASIBLE)
    return answer;
  *solved = query_check_changes(solver);
  if (!*solved) {
    solver->counters->wrong_models += query_is_whole(&solver->query);
    return ANSWER_UNKNOWN;
  }
  if (is_costly && (keeps_cores || solver_uses(solver, TECHNIQUE_MODEL_CACHE)))
    cache_keep_model(solver, *solved);
  return answer;
}

static enum answer run_stages(struct solver *solver, struct path **solved) {
  for (const struct stage *stage = stages; stage != stages + COUNT_OF(stages); stage++) {
    if (!solver_uses(solver, stage->technique))
      continue;
    clear_results(&solver->query);
    enum answer answer = conclude(solver, stage->run(solver), stage->is_costly, solved);
    if (answer != ANSWER_UNKNOWN) {
      ++*(uint64_t *)((char *)solver->counters + stage->counter);
      return answer;
    }
  }
  return ANSWER_UNKNOWN;
}

// What became of one question in the back ends, over all attempts.
struct outcome {
  bool was_asked, was_given_up;
};

static enum answer run_backends(struct solver *solver, struct path **solved, bool *needs_widening,
                                struct outcome *outcome) {
  bool remembers = solver_uses(solver, TECHNIQUE_QUERY_CACHE);
  if (!outcome->was_asked)
    backends_start_query(solver);
  outcome->was_asked = true;
  *needs_widening = false;
  if (remembers && cache_gave_up(solver))
    return ANSWER_UNKNOWN;
  clear_results(&solver->query);
  enum answer answer = conclude(solver, backends_ask(solver, needs_widening), true, solved);
  if (answer == ANSWER_UNKNOWN && !*needs_widening) {
    const atomic_int *stop = solver->options.stop;
    outcome->was_given_up = true;
    if (remembers && !(stop && *stop))
      cache_keep_giving_up(solver);
  }
  return answer;
}

static enum answer attempt(struct solver *solver, const struct path *path, term_t goal,
                           enum effort effort, struct path **solved, struct outcome *outcome) {
  const struct query *query = &solver->query;
  query_start(solver, path, goal, effort);
  bool needs_widening = true;
  enum answer answer = ANSWER_UNKNOWN;
  for (size_t wanted = FIRST_CONDITIONS; answer == ANSWER_UNKNOWN && needs_widening;
       wanted = query->conditions.count * WIDENING) {
    query_widen(solver, wanted);
    answer = run_stages(solver, solved);
    needs_widening = !query_is_whole(query) && query->conditions.count < MOST_QUICK_CONDITIONS;
    if (answer == ANSWER_UNKNOWN && effort != EFFORT_QUICK)
      answer = run_backends(solver, solved, &needs_widening, outcome);
  }
  return answer;
}

// What is costly for one stage may be cheap for the next, so all get a modest turn first.
enum answer chain_solve(struct solver *solver, const struct path *path, term_t goal,
                        enum effort effort, struct path **solved) {
  struct outcome outcome = {0};
  enum effort first = effort < EFFORT_MODEST ? effort : EFFORT_MODEST;
  enum answer answer = attempt(solver, path, goal, first, solved, &outcome);
  if (answer == ANSWER_UNKNOWN && first != effort)
    answer = attempt(solver, path, goal, effort, solved, &outcome);
  solver->counters->backend_queries += outcome.was_asked;
  solver->counters->backend_unknowns += outcome.was_given_up && answer == ANSWER_UNKNOWN;
  return answer;
}
