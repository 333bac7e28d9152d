// Proposes linear equations: the null space of some samples of the variables. Each counterexample
// to one becomes another sample, until what is left holds.
//
// The elimination is modulo a large prime, and small fractions are recovered from its results.
#include "base/random.h"
#include "explore/invariants/inference.h"

enum {
  COLUMNS = MOST_VARIABLES + 1, // the first is for the constant
  SAMPLES = 40,
  SMALL = 1000, // samples keep to this where they can, so that nothing wraps round
  MOST_DENOMINATOR = 64,
  MOST_WEIGHT = 1 << 20,
};

static const uint64_t PRIME = (UINT64_C(1) << 61) - 1;

// In reduced row echelon form. A row is kept at its leading column.
struct system {
  struct inference *inference;
  struct point *point;
  variable_set variables;
  bool has_row[COLUMNS];
  uint64_t rows[COLUMNS][COLUMNS];
  struct random random;
};

static uint64_t times(uint64_t a, uint64_t b) { return (uint64_t)((__uint128_t)a * b % PRIME); }

static uint64_t inverse(uint64_t number) {
  uint64_t result = 1;
  for (uint64_t power = PRIME - 2; power; power >>= 1, number = times(number, number))
    result = power & 1 ? times(result, number) : result;
  return result;
}

static int64_t nearest_zero(uint64_t residue) {
  return residue > PRIME / 2 ? -(int64_t)(PRIME - residue) : (int64_t)residue;
}

static void eliminate(uint64_t *row, const uint64_t *pivot, unsigned column) {
  uint64_t factor = PRIME - row[column];
  for (unsigned i = 0; i < COLUMNS; i++)
    row[i] = (row[i] + times(factor, pivot[i])) % PRIME;
}

// Returns whether the row was independent of the others.
static bool add_row(struct system *system, uint64_t *row) {
  for (unsigned i = 0; i < COLUMNS; i++)
    if (system->has_row[i])
      eliminate(row, system->rows[i], i);
  unsigned lead = 0;
  while (lead < COLUMNS && !row[lead])
    lead++;
  if (lead == COLUMNS)
    return false;
  uint64_t scale = inverse(row[lead]);
  for (unsigned i = 0; i < COLUMNS; i++)
    system->rows[lead][i] = times(row[i], scale);
  for (unsigned i = 0; i < COLUMNS; i++)
    if (system->has_row[i])
      eliminate(system->rows[i], system->rows[lead], lead);
  return system->has_row[lead] = true;
}

static bool narrow(struct system *system, struct path **path, term_t condition) {
  struct solver *solver = system->inference->prover.solver;
  struct path *narrower;
  if (solver_extend(solver, *path, condition, EFFORT_MODEST, &narrower) != ANSWER_FEASIBLE)
    return false;
  path_release(solver, *path);
  *path = narrower;
  return true;
}

// Takes the path over. Returns whether the sample was news.
static bool add_sample(struct system *system, const struct observation *observation,
                       struct path *path) {
  struct terms *terms = system->inference->terms;
  uint64_t row[COLUMNS] = {1};
  for (unsigned i = 0; i < MOST_VARIABLES; i++) {
    term_t value = observation->values[i];
    if (!has_variable(system->variables, i) || term_is_constant(terms, value))
      continue;
    uint64_t most = min_u64(SMALL, width_mask(term_width(terms, value) - 1));
    if (!narrow(system, &path,
                term_with(terms, TERM_EQ, value, random_next(&system->random) % (most / 8))) &&
        !narrow(system, &path, term_within(terms, value, 0, most)))
      narrow(system, &path, term_within(terms, term_not(terms, value), 0, most));
  }
  for (unsigned i = 0; i < MOST_VARIABLES; i++) {
    if (!has_variable(system->variables, i))
      continue;
    const struct probe *probe = &system->point->probes.at[i];
    uint64_t bits = path_evaluate(system->inference->prover.solver, path, observation->values[i]);
    int64_t value = probe_is_signed(probe) || probe->size >= sizeof(int32_t)
                        ? word_signed(bits, 8 * probe->size)
                        : (int64_t)bits;
    row[i + 1] = (uint64_t)(value % (int64_t)PRIME + (int64_t)PRIME) % PRIME;
  }
  path_release(system->inference->prover.solver, path);
  return add_row(system, row);
}

// The equation for a variable that the earlier ones decide, if its weights are small.
static bool solve_for(const struct system *system, unsigned index, struct condition *condition) {
  for (int32_t denominator = 1; denominator <= MOST_DENOMINATOR; denominator++) {
    *condition = (struct condition){IS_LINEAR, (uint8_t)index, .holds = true,
                                    .variables = (variable_set)1 << index};
    condition->weights[index] = -denominator;
    int64_t constant = nearest_zero(times(system->rows[0][index + 1], (uint64_t)denominator));
    bool fits = llabs(constant) <= INT32_MAX;
    for (unsigned i = 0; i < index && fits; i++) {
      int64_t weight = nearest_zero(times(system->rows[i + 1][index + 1], (uint64_t)denominator));
      fits = llabs(weight) <= MOST_WEIGHT;
      condition->weights[i] = (int32_t)weight;
      condition->variables |= (variable_set)(weight != 0) << i;
    }
    condition->constant = (uint64_t)constant;
    if (fits)
      return true;
  }
  return false;
}

// Returns whether a counterexample has changed the system.
static bool refine(struct system *system, const struct condition *condition) {
  struct terms *terms = system->inference->terms;
  VECTOR_EACH (observation, system->point->observations) {
    if (observation->absent & system->variables)
      continue;
    struct path *path = path_share(observation->path);
    if (narrow(system, &path,
               term_not(terms, condition_term(terms, system->point, condition, observation))))
      return add_sample(system, observation, path);
    path_release(system->inference->prover.solver, path);
  }
  return false;
}

static void propose_among(struct inference *inference, struct point *point,
                          variable_set variables) {
  struct system system = {inference, point, variables, .random = {1}};
  size_t count = point->observations.count;
  for (size_t i = 0; i < SAMPLES; i++) {
    const struct observation *observation =
        &point->observations.at[count > SAMPLES ? random_next(&system.random) % count : i % count];
    if (!(observation->absent & variables))
      add_sample(&system, observation, path_share(observation->path));
  }
  // A sample changes no equation that every observation satisfies, so one sweep is enough.
  for (unsigned i = 0; i < MOST_VARIABLES && system.has_row[0]; i++) {
    struct condition condition;
    bool is_solved = false;
    while (has_variable(variables, i) && !system.has_row[i + 1] &&
           (is_solved = solve_for(&system, i, &condition)) && refine(&system, &condition))
      is_solved = false;
    if (is_solved && __builtin_popcount(condition.variables) > 1)
      VECTOR_PUSH(point->conditions, condition);
  }
}

void linear_propose(struct inference *inference, struct point *point) {
  variable_set numbers = 0;
  for (unsigned i = 0; i < point->probes.count; i++)
    numbers |= (variable_set)point_has_number(point, i) << i;
  if (numbers & point->absent)
    propose_among(inference, point, numbers & ~point->absent);
  propose_among(inference, point, numbers);
}
