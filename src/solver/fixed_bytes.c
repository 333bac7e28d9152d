// A value that is computed again after some of its bytes were fixed is another term than before. A
// back end would have to prove the two circuits equal; with those bytes put in, they are one term.
#include "solver/path.h"
#include "solver/stages/stages.h"
#include "term/substitute.h"

enum { TERM_WORK = 32 };

enum answer fixed_bytes_refute(struct solver *solver) {
  const struct query *query = &solver->query;
  if (query->effort == EFFORT_QUICK)
    return ANSWER_UNKNOWN;
  struct terms *terms = solver->terms;
  struct substitution fixed = {.terms = terms};
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes)
      if (domain_at(&solver->domains, path_domain(query->path, input))->size == 1)
        map_put(&fixed.results, term_input(terms, input),
                term_constant(terms, 8, path_value(query->path, input)));
  bool is_refuted = false;
  if (fixed.results.count) {
    term_t opposite = term_not(terms, term_substitute(&fixed, query_goal(query)));
    for (size_t i = 1; i < query->conditions.count && !is_refuted; i++)
      is_refuted = term_substitute(&fixed, query->conditions.at[i]) == opposite;
  }
  solver->counters->work += TERM_WORK * fixed.results.count;
  substitution_free(&fixed);
  return is_refuted ? ANSWER_INFEASIBLE : ANSWER_UNKNOWN;
}
