#include "solver/stages/audit.h"

#include "solver/context.h"

enum { MOST_REMEMBERED = 1 << 20, MOST_DISAGREEMENTS_DUMPED = 100 };

void audit_dump(struct solver *solver, const char *kind, struct problem problem,
                enum answer status) {
  if (!solver->options.save_query)
    return;
  char *script = backend_script(solver->backend, problem, status);
  solver->options.save_query(solver->options.context, kind, script);
  free(script);
}

// Paths share most of their constraints, so the same problem comes up again and again.
static bool is_new(struct audit *audit, struct problem problem, enum answer answer) {
  uint64_t hash = answer;
  for (size_t i = 0; i < problem.count; i++)
    hash += hash_u64(hash_u64(problem.conditions[i]));
  if (audit->checked.count > MOST_REMEMBERED)
    map_clear(&audit->checked);
  return !(*map_slot(&audit->checked, hash | 1U << 2))++;
}

void audit_answer(struct solver *solver, const struct path *path, term_t condition,
                  enum answer answer) {
  if (answer == ANSWER_UNKNOWN)
    return;
  stage_enter(solver, STAGE_CROSS_CHECK);
  query_start(solver, path, condition, EFFORT_KEEN);
  query_widen(solver, SIZE_MAX);
  struct problem problem = statement_of_query(solver);
  if (!is_new(&solver->audit, problem, answer))
    return;
  enum answer second =
      backend_check(solver->audit.second, problem, EFFORT_KEEN, solver_deadline(solver));
  solver->counters->cross_checks += second != ANSWER_UNKNOWN;
  solver->counters->cross_check_unknowns += second == ANSWER_UNKNOWN;
  if (second != ANSWER_UNKNOWN && second != answer &&
      solver->counters->disagreements++ < MOST_DISAGREEMENTS_DUMPED)
    audit_dump(solver, "disagreement", problem, answer);
}

void audit_bounds(struct solver *solver, const struct path *path, term_t term,
                  struct bounds bounds) {
  struct terms *terms = solver->terms;
  unsigned width = term_width(terms, term);
  term_t known =
      term_binary(terms, TERM_AND, term, term_constant(terms, width, bounds.zeros | bounds.ones));
  term_t outside[] = {
      term_binary(terms, TERM_ULT, term, term_constant(terms, width, bounds.low)),
      term_binary(terms, TERM_ULT, term_constant(terms, width, bounds.high), term),
      term_not(terms, term_binary(terms, TERM_EQ, known, term_constant(terms, width, bounds.ones))),
  };
  for (size_t i = 0; i < COUNT_OF(outside); i++)
    if (outside[i] != TERM_FALSE)
      audit_answer(solver, path, outside[i], ANSWER_INFEASIBLE);
}
