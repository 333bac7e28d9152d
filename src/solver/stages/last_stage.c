// The last stage: the query goes to a general solver, whose model or core is read back.
#include "solver/path.h"
#include "solver/stages/audit.h"
#include "solver/stages/stages.h"

static void read_model(struct solver *solver) {
  VECTOR_EACH (bytes, solver->query.bytes)
    BLOCK_EACH (input, *bytes) {
      uint8_t value;
      if (backend_input(solver->backend, input, &value))
        query_change(&solver->query, input, value);
    }
  query_minimise_changes(solver);
}

enum answer ask_backend(struct solver *solver, struct deadline deadline, bool *needs_widening) {
  struct problem problem = statement_of_query(solver);
  enum answer answer = backend_check(solver->backend, problem, solver->query.effort, deadline);
  if (answer == ANSWER_FEASIBLE)
    read_model(solver);
  *needs_widening =
      answer == ANSWER_INFEASIBLE && !statement_read_core(solver, solver->backend, problem.count);
  if (solver->options.dumps_queries)
    audit_dump(solver, "query", problem, answer);
  return *needs_widening ? ANSWER_UNKNOWN : answer;
}
