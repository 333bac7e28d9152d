// The chain runs on the constraints nearest the goal, and runs again on more of them for as long as
// those that were left out are what stands in the way.
#include "solver/stages/chain.h"

#include "solver/hashes/congruence.h"
#include "solver/integer/stage.h"
#include "solver/joint/diagrams.h"
#include "solver/joint/slicing.h"
#include "solver/path.h"
#include "solver/stages/cache.h"
#include "solver/stages/stages.h"

#include <malloc.h>

enum { FIRST_CONDITIONS = 48, WIDENING = 6, MOST_QUICK_CONDITIONS = 256, CONDITION_WORK = 32 };

// The first rows cost little, and always go first. The others are rivals: the one whose answers
// have been cheapest goes first. Each stage but the query cache must earn its budget (budget.h). So
// it adds what it does to the counter `work`, and one that could take long stops at the solver's
// `allowance`.
static const struct link {
  enum answer (*run)(struct solver *solver);
  enum stage stage;
  enum technique technique;
  bool is_costly; // so that its answers are worth keeping
  uint32_t first_price;
} links[] = {
    {cache_find_core, STAGE_CORE_CACHE, TECHNIQUE_QUERY_CACHE, false, 0},
    {cache_find_model, STAGE_QUERY_CACHE, TECHNIQUE_QUERY_CACHE, false, 0},
    {order_refute, STAGE_ORDER_GRAPH, TECHNIQUE_ORDER_GRAPH, false, 0},
    {search_nearby, STAGE_LOCAL_SEARCH, TECHNIQUE_LOCAL_SEARCH, false, 0},
    {cache_try_models, STAGE_MODEL_CACHE, TECHNIQUE_MODEL_CACHE, false, 1 << 15},
    {fixed_bytes_refute, STAGE_FIXED_BYTES, TECHNIQUE_EQUALITIES, false, 1 << 15},
    {integers_solve_briefly, STAGE_INTEGERS, TECHNIQUE_INTEGERS, true, 1 << 15},
    {enumerate_own_bytes, STAGE_ENUMERATION, TECHNIQUE_ENUMERATION, true, 1 << 16},
    {enumerate_domains, STAGE_ENUMERATION, TECHNIQUE_ENUMERATION, true, 1 << 16},
    {enumerate_latest_bytes, STAGE_ENUMERATION, TECHNIQUE_ENUMERATION, true, 1 << 16},
    {integers_solve, STAGE_INTEGERS, TECHNIQUE_INTEGERS, true, 1 << 18},
    {diagrams_solve, STAGE_DIAGRAMS, TECHNIQUE_DIAGRAMS, true, 1 << 18},
    {slicing_solve, STAGE_BIT_SLICING, TECHNIQUE_BIT_SLICING, true, 1 << 18},
    {congruence_solve, STAGE_CONGRUENCE, TECHNIQUE_CONGRUENCE, true, 1 << 18},
    {NULL, STAGE_BACKEND, 0, true, 1 << 21},
};
enum { FIRST_RIVAL = 3, BACKEND_ROW = COUNT_OF(links) - 1 };
_Static_assert(COUNT_OF(links) <= MOST_ACCOUNTS, "each link has an account");

bool chain_forget(struct solver *solver) {
  bool held_memory = solver->diagrams || solver->slicing || solver->congruence;
  diagrams_free(solver);
  slicing_free(solver);
  congruence_free(solver);
  integers_free(solver);
  return held_memory;
}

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

static enum answer run_stage(struct solver *solver, size_t row, struct path **solved) {
  const struct link *link = &links[row];
  struct attempt attempt = {.effort = solver->query.effort};
  bool is_free = link->technique == TECHNIQUE_QUERY_CACHE;
  solver->allowance = attempt.allowance = budget_allowance(&solver->budgets, row, attempt.effort);
  if (!is_free && !attempt.allowance) {
    budget_settle(&solver->budgets, row, attempt);
    return ANSWER_UNKNOWN;
  }
  stage_enter(solver, link->stage);
  clear_results(&solver->query);
  uint64_t work = solver->counters->work;
  enum answer answer = conclude(solver, link->run(solver), link->is_costly, solved);
  attempt.work = solver->counters->work - work;
  attempt.has_answered = answer != ANSWER_UNKNOWN;
  if (!is_free)
    budget_settle(&solver->budgets, row, attempt);
  solver->counters->stages[link->stage].answers += attempt.has_answered;
  return answer;
}

// What became of one question in the back ends, over all attempts.
struct outcome {
  bool was_asked, was_given_up;
  struct deadline deadline;
};

static enum answer answer_of(enum memo_kind kind) {
  return kind == MEMO_MODEL  ? ANSWER_FEASIBLE
         : kind == MEMO_CORE ? ANSWER_INFEASIBLE
                             : ANSWER_UNKNOWN;
}

// Such a query may well be answered another time.
static bool was_cut_short(const struct solver *solver) {
  return solver->lacks_memory || (solver->options.stop && *solver->options.stop);
}

static enum answer recall_or_ask(struct solver *solver, struct path **solved, bool *needs_widening,
                                 struct outcome *outcome) {
  if (solver->memo.index.count) {
    stage_enter(solver, STAGE_MEMO);
    enum memo_kind kind = memo_find(solver);
    *needs_widening = kind == MEMO_WIDEN;
    solver->counters->stages[STAGE_MEMO].answers += kind != MEMO_NONE;
    if (kind)
      return conclude(solver, answer_of(kind), true, solved);
  }
  if (!outcome->was_asked)
    outcome->deadline = solver_deadline(solver);
  outcome->was_asked = true;
  clear_results(&solver->query);
  stage_enter(solver, STAGE_BACKEND);
  uint64_t work = solver->counters->work;
  enum answer answer = ask_backend(solver, outcome->deadline, needs_widening);
  if (solver->lacks_memory && chain_forget(solver)) {
    malloc_trim(0);
    memory_measure(solver->options.memory);
    clear_results(&solver->query);
    answer = ask_backend(solver, outcome->deadline, needs_widening);
  }
  work = solver->counters->work - work;
  answer = conclude(solver, answer, true, solved);
  solver->counters->stages[STAGE_BACKEND].answers += answer != ANSWER_UNKNOWN;
  budget_note_backend(
      &solver->budgets, BACKEND_ROW,
      (struct attempt){.work = work, .has_answered = answer != ANSWER_UNKNOWN || *needs_widening});
  if (answer != ANSWER_UNKNOWN)
    memo_keep(solver, answer == ANSWER_FEASIBLE ? MEMO_MODEL : MEMO_CORE, *solved, work);
  else if (*needs_widening || (solver->query.effort != EFFORT_FULL && !was_cut_short(solver)))
    memo_keep(solver, *needs_widening ? MEMO_WIDEN : MEMO_GAVE_UP, NULL, work);
  return answer;
}

static enum answer run_backends(struct solver *solver, struct path **solved, bool *needs_widening,
                                struct outcome *outcome) {
  bool remembers = solver_uses(solver, TECHNIQUE_QUERY_CACHE);
  *needs_widening = false;
  if (remembers && cache_gave_up(solver))
    return ANSWER_UNKNOWN;
  enum answer answer = recall_or_ask(solver, solved, needs_widening, outcome);
  if (answer == ANSWER_UNKNOWN && !*needs_widening) {
    outcome->was_given_up = true;
    if (remembers && !was_cut_short(solver))
      cache_keep_giving_up(solver);
  }
  return answer;
}

static size_t cheapest_rival(const struct solver *solver, uint32_t untried) {
  size_t best = BACKEND_ROW;
  uint64_t least = UINT64_MAX;
  for (; untried; untried &= untried - 1) {
    size_t row = (size_t)__builtin_ctz(untried);
    uint64_t price = budget_price(&solver->budgets, row, links[row].first_price);
    best = price < least ? row : best;
    least = min_u64(least, price);
  }
  return best;
}

// With more than a modest effort the back end goes last, since it may then take any time. With less
// it is not asked, and the rivals that are dearer wait for it too.
static enum answer run_stages(struct solver *solver, struct path **solved, bool *needs_widening,
                              struct outcome *outcome) {
  const struct query *query = &solver->query;
  enum answer answer = ANSWER_UNKNOWN;
  uint32_t untried = (1U << COUNT_OF(links)) - 1;
  uint32_t eligible = query->effort > EFFORT_MODEST ? ~(1U << BACKEND_ROW) : UINT32_MAX;
  solver->budgets.passed = 0;
  *needs_widening = !query_is_whole(query) && query->conditions.count < MOST_QUICK_CONDITIONS;
  for (size_t turn = 0; untried && answer == ANSWER_UNKNOWN; turn++) {
    size_t row = turn < FIRST_RIVAL ? turn : cheapest_rival(solver, untried & eligible);
    untried &= ~(1U << row);
    if (row != BACKEND_ROW) {
      if (solver_uses(solver, links[row].technique))
        answer = run_stage(solver, row, solved);
      continue;
    }
    if (query->effort == EFFORT_QUICK)
      break;
    answer = run_backends(solver, solved, needs_widening, outcome);
    if (*needs_widening)
      break;
  }
  return answer;
}

// Gathering a long run takes time in its length, while checking a model against it does not. So
// the goal is first solved alone.
static bool solve_past_run(struct solver *solver, struct path **solved) {
  struct query *query = &solver->query;
  if (!query->goal_blocks || !path_has_long_run(query->path, query->bytes.at[0]) ||
      !solver_uses(solver, TECHNIQUE_LOCAL_SEARCH))
    return false;
  stage_enter(solver, STAGE_LOCAL_SEARCH);
  clear_results(query);
  query->tape_state = TAPE_STALE;
  if (search_nearby(solver) != ANSWER_FEASIBLE || !(*solved = query_check_changes(solver)))
    return false;
  solver->counters->stages[STAGE_LOCAL_SEARCH].answers++;
  return true;
}

static enum answer attempt(struct solver *solver, const struct path *path, term_t goal,
                           enum effort effort, struct path **solved, struct outcome *outcome) {
  const struct query *query = &solver->query;
  query_start(solver, path, goal, effort);
  if (solve_past_run(solver, solved))
    return ANSWER_FEASIBLE;
  bool needs_widening = true;
  enum answer answer = ANSWER_UNKNOWN;
  for (size_t wanted = FIRST_CONDITIONS; answer == ANSWER_UNKNOWN && needs_widening;
       wanted = query->conditions.count * WIDENING) {
    stage_enter(solver, STAGE_GATHER);
    query_widen(solver, wanted);
    solver->counters->work += CONDITION_WORK * query->conditions.count;
    answer = run_stages(solver, solved, &needs_widening, outcome);
  }
  return answer;
}

// What is costly for one stage may be cheap for the next, so all get a modest turn first.
enum answer chain_solve(struct solver *solver, const struct path *path, term_t goal,
                        enum effort effort, struct path **solved) {
  if (effort == EFFORT_GLANCE)
    return ANSWER_UNKNOWN;
  struct outcome outcome = {0};
  solver->lacks_memory = false;
  enum effort first = effort < EFFORT_MODEST ? effort : EFFORT_MODEST;
  enum answer answer = attempt(solver, path, goal, first, solved, &outcome);
  if (answer == ANSWER_UNKNOWN && first != effort)
    answer = attempt(solver, path, goal, effort, solved, &outcome);
  solver->counters->backend_queries += outcome.was_asked;
  solver->counters->backend_unknowns += outcome.was_given_up && answer == ANSWER_UNKNOWN;
  return answer;
}
