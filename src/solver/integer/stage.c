// When to try, for how long, and in which style.
#include "solver/integer/stage.h"

#include "solver/integer/conditions.h"
#include "solver/integer/input_words.h"

enum { FIRST_TURN_WORK = 1 << 17, TURN_GROWTH = 8, BRIEF_WORK = 1 << 18, MOST_WORK = 1 << 25 };

// The simplex counts in steps that are shorter than the solver's unit of work.
enum { STEPS_PER_WORK = 2 };

struct integers {
  struct translation translation;
  uint64_t tried_query; // the last one, as the number of times that constraints had been gathered
  bool is_hopeless;     // more work would not answer that query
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
  translation->is_crowded = integers->is_hopeless = false;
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
      integers->is_hopeless = !simplex->has_failed && was_crowded == translation->is_crowded;
      if (integers->is_hopeless)
        return answer;
      has_overflowed[style] = simplex->has_failed && simplex->work <= simplex->most_work;
    }
  return ANSWER_UNKNOWN;
}

static uint64_t query_number(const struct solver *solver) {
  return solver->counters->stages[STAGE_GATHER].tries;
}

static bool was_tried(const struct solver *solver) {
  return solver->integers && solver->integers->tried_query == query_number(solver);
}

static enum answer try_within(struct solver *solver, uint64_t most) {
  if (!solver->integers) {
    solver->integers = xcalloc(1, sizeof *solver->integers);
    solver->integers->translation.solver = solver;
  }
  uint64_t work = 0;
  solver->integers->tried_query = query_number(solver);
  enum answer answer =
      take_turns(solver->integers, min_u64(most, STEPS_PER_WORK * solver->allowance), &work);
  solver->counters->integer_systems++;
  solver->counters->integer_work += work / STEPS_PER_WORK;
  solver->counters->work += work / STEPS_PER_WORK;
  return answer;
}

enum answer integers_solve_briefly(struct solver *solver) {
  return was_tried(solver) ? ANSWER_UNKNOWN : try_within(solver, BRIEF_WORK);
}

enum answer integers_solve(struct solver *solver) {
  if (was_tried(solver) && solver->integers->is_hopeless)
    return ANSWER_UNKNOWN;
  return try_within(solver, MOST_WORK);
}
