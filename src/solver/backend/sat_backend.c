// The SAT back end. Every solve has to assign all of the instance, including gates that the
// question does not use. When that waste adds up to what starting afresh would cost, the instance
// is replaced.
#include "solver/backend/sat_backend.h"

#include "solver/backend/blast.h"
#include "solver/slots.h"

enum {
  SATISFIABLE = 10,
  UNSATISFIABLE = 20,
  // Costs, in units of assigning one variable.
  COST_OF_INSTANCE = 4000,
  COST_OF_GATE = 16,
  WORK_OF_VARIABLE = 32,      // in the solver's own count
  LEAST_CONFLICT_WORK = 3000, // however small the instance
  COST_OF_CONFLICTS = 8,      // for each gate again: what was learnt is lost too
};

struct sat_backend {
  const struct terms *terms;
  struct counters *counters;
  struct blaster blaster;
  struct map sizes; // how many variables encoding each term added
  uint64_t waste;
  VECTOR(literal) assumptions;
  struct slots visited;
  u32_vector stack, cone; // the cone is every term of the question, operands first
};

struct sat_backend *sat_backend_new(const struct terms *terms, struct counters *counters) {
  struct sat_backend *backend = xcalloc(1, sizeof *backend);
  backend->terms = terms;
  backend->counters = counters;
  return backend;
}

void sat_backend_reset(struct sat_backend *backend) {
  blaster_free(&backend->blaster);
  map_free(&backend->sizes);
  backend->waste = 0;
}

void sat_backend_free(struct sat_backend *backend) {
  sat_backend_reset(backend);
  VECTOR_FREE(backend->assumptions);
  VECTOR_FREE(backend->stack);
  VECTOR_FREE(backend->cone);
  slots_free(&backend->visited);
  free(backend);
}

// False if it has floating point.
static bool find_cone(struct sat_backend *backend, const term_t *conditions, size_t count) {
  slots_reset(&backend->visited);
  backend->cone.count = backend->stack.count = 0;
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(backend->stack, conditions[i]);
  for (term_t term; (term = term_walk_next(backend->terms, &backend->stack, slots_visited,
                                           &backend->visited));) {
    if (term_op_is_float(term_node(backend->terms, term)->op))
      return false;
    slots_add(&backend->visited, term);
    VECTOR_PUSH(backend->cone, term);
  }
  return true;
}

static void replace_if_wasteful(struct sat_backend *backend) {
  uint64_t used = 0, all = (uint64_t)backend->blaster.circuit.variables;
  VECTOR_EACH (term, backend->cone)
    used += map_get(&backend->sizes, *term);
  backend->waste += all - used;
  if (all > 2 * used &&
      backend->waste > COST_OF_INSTANCE + (COST_OF_GATE + COST_OF_CONFLICTS) * used)
    sat_backend_reset(backend);
}

static bool encode_cone(struct sat_backend *backend, struct deadline deadline) {
  struct blaster *blaster = &backend->blaster;
  if (!blaster->circuit.sat) {
    blaster_init(blaster, backend->terms);
    backend->counters->sat_instances++;
  }
  blaster->circuit.deadline = deadline;
  VECTOR_EACH (term, backend->cone) {
    int before = blaster->circuit.variables;
    if (!blast(blaster, *term)) {
      sat_backend_reset(backend);
      return false;
    }
    uint64_t added = (uint64_t)(blaster->circuit.variables - before);
    if (added)
      map_put(&backend->sizes, *term, added);
    backend->counters->sat_gates += added;
    backend->counters->work += added * COST_OF_GATE * WORK_OF_VARIABLE;
  }
  return true;
}

enum sat_load sat_backend_load(struct sat_backend *backend, const term_t *conditions, size_t count,
                               struct deadline deadline) {
  if (!find_cone(backend, conditions, count))
    return SAT_HAS_FLOATS;
  replace_if_wasteful(backend);
  bool was_fresh = !backend->blaster.circuit.sat;
  // What does not fit beside older gates may fit alone.
  if (!encode_cone(backend, deadline) && (was_fresh || !encode_cone(backend, deadline)))
    return SAT_ABANDONED;
  backend->assumptions.count = 0;
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(backend->assumptions, *blasted(&backend->blaster, conditions[i]));
  return SAT_LOADED;
}

enum answer sat_backend_solve(struct sat_backend *backend, int conflict_limit) {
  struct circuit *circuit = &backend->blaster.circuit;
  CCaDiCaL *sat = circuit->sat;
  VECTOR_EACH (assumption, backend->assumptions)
    ccadical_assume(sat, *assumption);
  ccadical_limit(sat, "conflicts", conflict_limit ? conflict_limit : -1);
  int result = ccadical_solve(sat);
  backend->counters->work +=
      (uint64_t)circuit->variables * WORK_OF_VARIABLE +
      circuit->conflicts * max_u64((uint64_t)circuit->variables, LEAST_CONFLICT_WORK);
  backend->counters->sat_conflicts += circuit->conflicts;
  circuit->conflicts = 0;
  if (result == SATISFIABLE)
    return ANSWER_FEASIBLE;
  return result == UNSATISFIABLE ? ANSWER_INFEASIBLE : ANSWER_UNKNOWN;
}

bool sat_backend_input(struct sat_backend *backend, term_t input, uint8_t *value) {
  const literal *bits = blasted(&backend->blaster, input);
  *value = 0;
  for (unsigned i = 0; bits && i < 8; i++)
    *value |= (uint8_t)((ccadical_val(backend->blaster.circuit.sat, bits[i]) > 0) << i);
  return bits;
}

bool sat_backend_needed(struct sat_backend *backend, size_t position) {
  return ccadical_failed(backend->blaster.circuit.sat, backend->assumptions.at[position]);
}
