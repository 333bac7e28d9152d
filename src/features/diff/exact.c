// Looks for a difference that is no mere effect of rounding. The solver of the reals may prove that
// there is none; one that it leaves open counts only once some inputs of the path show it.
#include "exec/ask.h"
#include "exec/branch.h"
#include "exec/checks/fault.h"
#include "features/diff/diff.h"
#include "solver/real/real.h"

struct search {
  struct exec *exec;
  struct real_question *question;
  term_t differs; // in their bits, so that a native run can show it
};

static term_t value_in(struct exec *exec, const struct path *path, term_t term) {
  struct terms *terms = exec->terms;
  unsigned width = term_width(terms, term);
  uint64_t words[2] = {0};
  for (unsigned low = 0; low < width; low += 64)
    words[low / 64] = path_evaluate(
        exec->solver, path, term_extract(terms, term, low, (unsigned)min_u64(width - low, 64)));
  return term_wide_constant(terms, width, words);
}

// That each unknown has its value.
static term_t binding(struct search *search, const u32_vector *values) {
  struct terms *terms = search->exec->terms;
  const u32_vector *unknowns = real_unknowns(search->question);
  term_t all = TERM_TRUE;
  for (size_t i = 0; i < values->count; i++)
    if (values->at[i])
      all = term_and(terms, all, term_binary(terms, TERM_EQ, unknowns->at[i], values->at[i]));
  return all;
}

static bool try_where(struct search *search, term_t condition, enum effort effort) {
  struct exec *exec = search->exec;
  struct path *path;
  if (ask_extend(exec, exec->state->path, condition, effort, &path) != ANSWER_FEASIBLE)
    return false;
  // That often fixes the floats, and spares the solver their arithmetic.
  if (!path_evaluate(exec->solver, path, search->differs)) {
    struct path *wide = path;
    enum answer answer = ask_extend(exec, wide, search->differs, effort, &path);
    path_release(exec->solver, wide);
    if (answer != ANSWER_FEASIBLE)
      return false;
  }
  u32_vector values = {0};
  VECTOR_EACH (unknown, *real_unknowns(search->question))
    VECTOR_PUSH(values, value_in(exec, path, *unknown));
  term_t there = binding(search, &values);
  VECTOR_EACH (hidden, *real_hidden(search->question))
    VECTOR_PUSH(values, value_in(exec, path, *hidden));
  path_release(exec->solver, path);
  bool shows = real_holds_at(search->question, &values) && assume(exec, there);
  VECTOR_FREE(values);
  return shows;
}

// Gives the floats 1, 2, 3 and so on, times `step`.
static bool try_counting(struct search *search, int step) {
  struct terms *terms = search->exec->terms;
  u32_vector values = {0};
  int64_t count = 0;
  VECTOR_EACH (unknown, *real_unknowns(search->question)) {
    unsigned width = term_width(terms, *unknown);
    VECTOR_PUSH(values,
                width == 1
                    ? TERM_NONE
                    : term_convert(terms, TERM_SIGNED_TO_FLOAT,
                                   term_constant(terms, 64, (uint64_t)(count += step)), width));
  }
  bool shows = try_where(search, binding(search, &values), EFFORT_MODEST);
  VECTOR_FREE(values);
  return shows;
}

static bool try_all(struct search *search) {
  struct terms *terms = search->exec->terms;
  term_t finite = TERM_TRUE;
  VECTOR_EACH (unknown, *real_unknowns(search->question))
    if (term_width(terms, *unknown) > 1)
      finite = term_and(terms, finite, float_is_finite(terms, *unknown));
  return try_counting(search, 1) ||
         try_where(search, binding(search, real_solution(search->question)), EFFORT_MODEST) ||
         try_counting(search, -3) || try_where(search, finite, EFFORT_FULL);
}

bool exact_finds_inputs(struct exec *exec, term_t old, term_t new) {
  struct terms *terms = exec->terms;
  struct search search = {
      exec,
      real_question_new(exec->solver, lineage_since(exec, exec->state->lineage, NULL), old, new),
      old ? term_not(terms, term_binary(terms, TERM_EQ, old, new)) : TERM_TRUE};
  // A comparison whose result has become a number is a branch in all but name.
  VECTOR_EACH (hidden, *real_hidden(search.question))
    if (term_width(terms, *hidden) == 1)
      real_assume(search.question, decide(exec, *hidden) ? *hidden : term_not(terms, *hidden));
  exec->counters->real_queries++;
  bool is_open = real_may_hold(search.question), is_cut = real_was_cut_short(search.question);
  bool lacked_memory = solver_lacked_memory(exec->solver), is_found = is_open && try_all(&search);
  real_question_free(search.question);
  if (is_open && !is_found && !exec->state->ending && may_hold(exec, search.differs, EFFORT_FULL))
    lose(exec,
         !is_cut         ? LOSS_UNSUPPORTED
         : lacked_memory ? LOSS_MAX_MEMORY
                         : LOSS_SOLVER_TIMEOUT,
         "a difference that may be only an effect of rounding");
  return is_found;
}
