// Choosing among the back ends, and their budgets.
#include "solver/backends.h"

#include "solver/path.h"
#include "solver/sat_backend.h"
#include "solver/z3_backend.h"

enum {
  MODEST_CONFLICTS = 500,
  MODEST_Z3_RESOURCES = 200000,
  KEEN_FACTOR = 16,
  // SAT is nearly always the faster, but Z3's rewriting settles some algebra that SAT never would.
  // So Z3 gets one turn, after which SAT goes on.
  FIRST_CONFLICTS = 20000,
  TURN_Z3_RESOURCES = 2000000,
  NO_LIMIT = 0,
  MOST_DOMAIN_CONDITIONS = 1 << 16,
};

struct backends {
  struct sat_backend *sat;
  struct z3_backend *z3;
  struct deadline deadline;
  struct map domain_conditions; // by domain and input
  // The query's conditions, then one for each of `inputs`: first domains, and then held values.
  u32_vector conditions, inputs;
  size_t first_held;
  bool z3_answered;
};

struct backends *backends_new(const struct solver *solver) {
  struct backends *backends = xcalloc(1, sizeof *backends);
  backends->sat = sat_backend_new(solver->terms, solver->counters);
  backends->z3 = z3_backend_new(solver->terms, solver->options.stop);
  backends->deadline.stop = solver->options.stop;
  return backends;
}

void backends_free(struct backends *backends) {
  sat_backend_free(backends->sat);
  z3_backend_free(backends->z3);
  map_free(&backends->domain_conditions);
  VECTOR_FREE(backends->conditions);
  VECTOR_FREE(backends->inputs);
  free(backends);
}

void backends_purge(struct backends *backends) {
  map_free(&backends->domain_conditions);
  sat_backend_reset(backends->sat);
  z3_backend_purge(backends->z3);
}

void backends_shrink(struct backends *backends) {
  map_free(&backends->domain_conditions);
  sat_backend_reset(backends->sat);
  z3_backend_shrink(backends->z3);
}

void backends_start_query(struct solver *solver) {
  if (solver->options.max_seconds > 0)
    solver->backends->deadline.time = clock_seconds() + solver->options.max_seconds;
}

static void add_domain(struct solver *solver, uint32_t input) {
  struct backends *backends = solver->backends;
  domain_t domain = path_domain(solver->query.path, input);
  if (domain == DOMAIN_ANY)
    return;
  if (backends->domain_conditions.count > MOST_DOMAIN_CONDITIONS)
    map_clear(&backends->domain_conditions);
  uint64_t *condition = map_slot(&backends->domain_conditions, (uint64_t)domain << 32 | input);
  if (!*condition)
    *condition =
        byte_set_condition(solver->terms, &domain_at(&solver->domains, domain)->set, input);
  VECTOR_PUSH(backends->conditions, (term_t)*condition);
  VECTOR_PUSH(backends->inputs, input);
}

static void hold_value(struct solver *solver, uint32_t input) {
  const struct path *path = solver->query.path;
  if (domain_at(&solver->domains, path_domain(path, input))->size == 1)
    return;
  term_t byte = term_input(solver->terms, input);
  term_t value = term_constant(solver->terms, 8, path_value(path, input));
  VECTOR_PUSH(solver->backends->conditions, term_binary(solver->terms, TERM_EQ, byte, value));
}

static void list_conditions(struct solver *solver) {
  struct query *query = &solver->query;
  struct backends *backends = solver->backends;
  backends->conditions.count = backends->inputs.count = 0;
  VECTOR_EACH (condition, query->conditions)
    VECTOR_PUSH(backends->conditions, *condition);
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes)
      add_domain(solver, input);
  backends->first_held = backends->conditions.count;
  for (size_t i = query->followed; i < query->bytes.count; i++)
    BLOCK_EACH (input, query->bytes.at[i])
      hold_value(solver, input);
}

static enum answer ask_sat(struct solver *solver, int conflict_limit) {
  solver->backends->z3_answered = false;
  solver->counters->sat_queries++;
  return sat_backend_solve(solver->backends->sat, conflict_limit);
}

static enum answer ask_z3(struct solver *solver, uint32_t resource_limit) {
  struct backends *backends = solver->backends;
  double seconds = backends->deadline.time > 0 ? backends->deadline.time - clock_seconds() : 0;
  if (seconds < 0 || deadline_has_passed(&backends->deadline))
    return ANSWER_UNKNOWN;
  backends->z3_answered = true;
  solver->counters->z3_queries++;
  return z3_backend_check(backends->z3, backends->conditions.at, backends->conditions.count,
                          resource_limit, seconds);
}

static enum answer ask_in_turn(struct solver *solver) {
  struct backends *backends = solver->backends;
  enum solver_backend choice = solver->options.backend;
  enum effort effort = solver->query.effort;
  int budget = effort == EFFORT_MODEST ? 1 : effort == EFFORT_KEEN ? KEEN_FACTOR : NO_LIMIT;
  uint32_t z3_resources = (uint32_t)budget * MODEST_Z3_RESOURCES;
  if (choice == BACKEND_Z3)
    return ask_z3(solver, z3_resources);
  enum sat_load load = sat_backend_load(backends->sat, backends->conditions.at,
                                        backends->conditions.count, backends->deadline);
  if (load == SAT_ABANDONED && choice == BACKEND_SAT)
    return ANSWER_UNKNOWN;
  if (load != SAT_LOADED)
    return ask_z3(solver, z3_resources);
  if (budget || choice == BACKEND_SAT)
    return ask_sat(solver, budget * MODEST_CONFLICTS);
  enum answer answer = ask_sat(solver, FIRST_CONFLICTS);
  if (answer == ANSWER_UNKNOWN)
    answer = ask_z3(solver, TURN_Z3_RESOURCES);
  if (answer == ANSWER_UNKNOWN && !deadline_has_passed(&backends->deadline))
    answer = ask_sat(solver, NO_LIMIT);
  return answer;
}

static void read_model(struct solver *solver) {
  struct backends *backends = solver->backends;
  VECTOR_EACH (bytes, solver->query.bytes)
    BLOCK_EACH (input, *bytes) {
      uint8_t value = 0;
      if (backends->z3_answered)
        value = z3_backend_input(backends->z3, input);
      else if (!sat_backend_input(backends->sat, term_input(solver->terms, input), &value))
        continue;
      query_change(&solver->query, input, value);
    }
  query_minimise_changes(solver);
}

// False if the proof needed a held value.
static bool read_core(struct solver *solver) {
  struct backends *backends = solver->backends;
  struct query *query = &solver->query;
  for (size_t i = 0; i < backends->conditions.count; i++) {
    if (!backends->z3_answered && !sat_backend_needed(backends->sat, i))
      continue;
    if (i >= backends->first_held)
      return false;
    if (i < query->conditions.count)
      VECTOR_PUSH(query->core, backends->conditions.at[i]);
    else
      VECTOR_PUSH(query->core_inputs, backends->inputs.at[i - query->conditions.count]);
  }
  return true;
}

enum answer backends_ask(struct solver *solver, bool *needs_widening) {
  *needs_widening = false;
  if (deadline_has_passed(&solver->backends->deadline))
    return ANSWER_UNKNOWN;
  list_conditions(solver);
  enum answer answer = ask_in_turn(solver);
  if (answer == ANSWER_FEASIBLE)
    read_model(solver);
  *needs_widening = answer == ANSWER_INFEASIBLE && !read_core(solver);
  return *needs_widening ? ANSWER_UNKNOWN : answer;
}
