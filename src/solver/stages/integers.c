// The stage that solves a query over the integers. It earns its budget: each answer adds to its
// credit, each failure is charged, and without credit it is passed over until the rest of the
// solver has done much more work.
#include "solver/integer/conditions.h"
#include "solver/integer/input_words.h"
#include "solver/stages/stages.h"

enum { FIRST_TURN_WORK = 1 << 17, TURN_GROWTH = 8 };

// SEARCH_WORK is about what local search spends on a model.
enum { MOST_LEAD = 32, FAILURE_COST = 8, SEARCH_WORK = 1 << 13 };

// Questions that have already defeated a back end have an account of their own.
enum { MODEST, KEEN };

static const struct tariff {
  int64_t first_credit, reward, most_work;
  uint64_t share; // one part in so many of the solver's other work is credited
} tariffs[] = {
    [MODEST] = {1 << 19, 1 << 17, 1 << 22, 32},
    [KEEN] = {1 << 24, 1 << 22, 1 << 25, 8},
};

struct integers {
  struct translation translation;
  struct account {
    int64_t credit;
    uint64_t work_seen;
  } accounts[COUNT_OF(tariffs)];
  // While this is positive the stage goes before local search, which is slow to give up. It rises
  // with each question that local search did not or could not answer.
  int lead;
  bool went_first;
  enum split_style style;
};

void integers_free(struct solver *solver) {
  if (solver->integers)
    translation_free(&solver->integers->translation);
  free(solver->integers);
  solver->integers = NULL;
}

static void read_core(struct solver *solver, uint64_t why) {
  struct query *query = &solver->query;
  for (size_t i = 0; i < query->conditions.count; i++)
    if (why & reason_of_condition(i))
      VECTOR_PUSH(query->core, query->conditions.at[i]);
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes)
      VECTOR_PUSH(query->core_inputs, input);
}

static bool is_model(struct solver *solver) {
  struct path *path = query_check_changes(solver);
  path_release(solver, path);
  return path;
}

static enum answer solve(struct translation *translation, enum split_style style) {
  struct solver *solver = translation->solver;
  struct system *system = &translation->system;
  for (;;) {
    struct simplex_mark mark = simplex_mark(&system->simplex);
    bool is_solved = system_solve(system, style);
    if (system->simplex.has_failed)
      return ANSWER_UNKNOWN;
    if (!is_solved) {
      read_core(solver, (uint64_t)system->simplex.conflict);
      return ANSWER_INFEASIBLE;
    }
    struct word *misfit = input_words_propose(translation);
    if (!misfit)
      return (!translation->is_relaxed && query_is_whole(&solver->query)) || is_model(solver)
                 ? ANSWER_FEASIBLE
                 : ANSWER_UNKNOWN;
    number value = form_value(system, &misfit->form);
    system_undo(system, mark);
    if (system->simplex.has_failed)
      return ANSWER_UNKNOWN;
    if (misfit->kind == WORD_BYTE)
      input_words_exclude_gap(translation, misfit, value);
    else
      input_words_link(translation, (size_t)(misfit - translation->words.at));
  }
}

// The styles of splitting take turns, with growing budgets, from the one that last succeeded.
static enum answer take_turns(struct integers *integers, uint64_t most, uint64_t *work) {
  struct translation *translation = &integers->translation;
  struct simplex *simplex = &translation->system.simplex;
  bool has_overflowed[SPLIT_STYLES] = {0};
  translation->is_crowded = false;
  for (uint64_t budget = FIRST_TURN_WORK; budget <= most * TURN_GROWTH; budget *= TURN_GROWTH)
    for (unsigned turn = 0; turn < SPLIT_STYLES && *work < most; turn++) {
      enum split_style style = (integers->style + turn) % SPLIT_STYLES;
      if (has_overflowed[style])
        continue;
      bool was_crowded = translation->is_crowded;
      // Probing can overflow too, so one style does without.
      translation->probes = style != SPLIT_MIXED;
      translate_query(translation, most - *work);
      simplex->most_work = min_u64(simplex->most_work, budget + TURN_GROWTH * simplex->work);
      enum answer answer = solve(translation, style);
      *work += simplex->work;
      if (answer != ANSWER_UNKNOWN) {
        integers->style = style;
        return answer;
      }
      // A solution that is no model would be no better in another style.
      if (!simplex->has_failed && was_crowded == translation->is_crowded)
        return answer;
      has_overflowed[style] = simplex->has_failed && simplex->work <= simplex->most_work;
    }
  return ANSWER_UNKNOWN;
}

static enum answer try_within_credit(struct solver *solver, const struct tariff *tariff) {
  struct counters *counters = solver->counters;
  if (!solver->integers) {
    solver->integers = xcalloc(1, sizeof *solver->integers);
    solver->integers->translation.solver = solver;
    for (size_t i = 0; i < COUNT_OF(tariffs); i++)
      solver->integers->accounts[i] = (struct account){tariffs[i].first_credit, counters->work};
  }
  struct account *account = &solver->integers->accounts[tariff - tariffs];
  if (counters->work > account->work_seen)
    account->credit += (int64_t)((counters->work - account->work_seen) / tariff->share);
  account->work_seen = counters->work;
  if (account->credit > 4 * tariff->most_work)
    account->credit = 4 * tariff->most_work;
  if (account->credit <= 0)
    return ANSWER_UNKNOWN;
  uint64_t work = 0, most = max_u64((uint64_t)account->credit / 2, FIRST_TURN_WORK);
  enum answer answer =
      take_turns(solver->integers, min_u64(most, (uint64_t)tariff->most_work), &work);
  counters->integer_systems++;
  counters->integer_work += work;
  account->work_seen = counters->work += work;
  account->credit += answer == ANSWER_UNKNOWN ? -(int64_t)work : tariff->reward + (int64_t)work;
  return answer;
}

enum answer integers_solve_first(struct solver *solver) {
  struct integers *integers = solver->integers;
  if (!integers || !(integers->went_first = integers->lead > 0) ||
      solver->query.effort > EFFORT_MODEST)
    return ANSWER_UNKNOWN;
  uint64_t work = solver->counters->work;
  enum answer answer = try_within_credit(solver, &tariffs[MODEST]);
  work = solver->counters->work - work;
  if (answer == ANSWER_UNKNOWN)
    integers->lead -= FAILURE_COST;
  else if (answer == ANSWER_FEASIBLE)
    integers->lead -= (int)min_u64(work / SEARCH_WORK, FAILURE_COST);
  else if (integers->lead < MOST_LEAD)
    integers->lead++;
  return answer;
}

enum answer integers_solve(struct solver *solver) {
  if ((solver->integers && solver->integers->went_first) || solver->query.effort > EFFORT_MODEST)
    return ANSWER_UNKNOWN;
  enum answer answer = try_within_credit(solver, &tariffs[MODEST]);
  solver->integers->lead += answer != ANSWER_UNKNOWN;
  return answer;
}

enum answer integers_solve_keenly(struct solver *solver) {
  if (solver->query.effort <= EFFORT_MODEST)
    return ANSWER_UNKNOWN;
  enum answer answer = try_within_credit(solver, &tariffs[KEEN]);
  // The next question of this kind should not have to defeat a back end first.
  if (answer != ANSWER_UNKNOWN)
    solver->integers->accounts[MODEST].credit += tariffs[MODEST].most_work;
  return answer;
}
