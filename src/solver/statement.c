#include "solver/statement.h"

#include "solver/path.h"

enum { MOST_DOMAIN_CONDITIONS = 1 << 16 };

static void add_domain(struct solver *solver, uint32_t input) {
  struct statement *statement = &solver->statement;
  domain_t domain = path_domain(solver->query.path, input);
  if (domain == DOMAIN_ANY)
    return;
  if (statement->domain_conditions.count > MOST_DOMAIN_CONDITIONS)
    map_clear(&statement->domain_conditions);
  uint64_t *condition = map_slot(&statement->domain_conditions, (uint64_t)domain << 32 | input);
  if (!*condition)
    *condition =
        byte_set_condition(solver->terms, &domain_at(&solver->domains, domain)->set, input);
  VECTOR_PUSH(statement->conditions, (term_t)*condition);
  VECTOR_PUSH(statement->inputs, input);
}

static void hold_value(struct solver *solver, uint32_t input) {
  const struct path *path = solver->query.path;
  if (domain_at(&solver->domains, path_domain(path, input))->size == 1)
    return;
  term_t byte = term_input(solver->terms, input);
  term_t value = term_constant(solver->terms, 8, path_value(path, input));
  VECTOR_PUSH(solver->statement.conditions, term_binary(solver->terms, TERM_EQ, byte, value));
}

struct problem statement_of_query(struct solver *solver) {
  struct query *query = &solver->query;
  struct statement *statement = &solver->statement;
  statement->conditions.count = statement->inputs.count = 0;
  VECTOR_EACH (condition, query->conditions)
    VECTOR_PUSH(statement->conditions, *condition);
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes)
      add_domain(solver, input);
  statement->first_held = statement->conditions.count;
  for (size_t i = query->followed; i < query->bytes.count; i++)
    BLOCK_EACH (input, query->bytes.at[i])
      hold_value(solver, input);
  return (struct problem){statement->conditions.at, statement->conditions.count};
}

bool statement_read_core(struct solver *solver, struct backend *backend, size_t count) {
  const struct statement *statement = &solver->statement;
  struct query *query = &solver->query;
  for (size_t i = 0; i < count; i++) {
    if (!backend_needed(backend, i))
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

void statement_free(struct statement *statement) {
  map_free(&statement->domain_conditions);
  VECTOR_FREE(statement->conditions);
  VECTOR_FREE(statement->inputs);
}
