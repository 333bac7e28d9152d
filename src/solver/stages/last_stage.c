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

// False if the proof needed a held value.
static bool read_core(struct solver *solver) {
  const struct statement *statement = &solver->statement;
  struct query *query = &solver->query;
  for (size_t i = 0; i < statement->conditions.count; i++) {
    if (!backend_needed(solver->backend, i))
      continue;
    if (i >= statement->first_held)
      return false;
    if (i < query->conditions.count)
      VECTOR_PUSH(query->core, statement->conditions.at[i]);
    else
      VECTOR_PUSH(query->core_inputs, statement->inputs.at[i - query->conditions.count]);
  }
  return true;
}

enum answer ask_backend(struct solver *solver, struct deadline deadline, bool *needs_widening) {
  struct problem problem = statement_of_query(solver);
  enum answer answer = backend_check(solver->backend, problem, solver->query.effort, deadline);
  if (answer == ANSWER_FEASIBLE)
    read_model(solver);
  *needs_widening = answer == ANSWER_INFEASIBLE && !read_core(solver);
  if (solver->options.dumps_queries)
    audit_dump(solver, "query", problem, answer);
  return *needs_widening ? ANSWER_UNKNOWN : answer;
}
