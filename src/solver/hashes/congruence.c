// Each product, quotient and remainder becomes a new variable. All that is kept of it is its range,
// and that equal operands give equal results (Ackermann's reduction). That is all that the proof of
// a hash table needs, and SAT cannot see it in two copies of a multiplier. If the weaker question
// has no solution, nor has the real one; otherwise keys are sought whose real hashes have the
// values that the solution gave them, in the bits that are read.
#include "solver/hashes/congruence.h"

#include "solver/hashes/preimage.h"
#include "solver/path.h"
#include "term/substitute.h"

enum {
  LEAST_WIDTH = 12,
  LEAST_FACTOR = 31, // smaller ones are mostly strides, whose values matter
  MOST_APPLICATIONS = 48,
  MOST_TERMS = 1 << 16,
  TERM_WORK = 16,
  FIRST_VARIABLE = 0x7F000000, // far above any path's inputs
};

struct congruence {
  struct backend *backend;   // its own, as it has no use for the gates of the real functions
  struct substitution equal; // puts one of each set of equal bytes for the others
  struct substitution weaker;
  uint32_t variables;
  struct map bits_read; // of each application
  struct map values;    // of the input bytes, by input + 1
  u32_vector applications, conditions, equalities;
};

void congruence_free(struct solver *solver) {
  struct congruence *congruence = solver->congruence;
  if (!congruence)
    return;
  backend_free(congruence->backend);
  substitution_free(&congruence->weaker);
  map_free(&congruence->bits_read);
  map_free(&congruence->values);
  VECTOR_FREE(congruence->applications);
  VECTOR_FREE(congruence->conditions);
  VECTOR_FREE(congruence->equalities);
  substitution_free(&congruence->equal);
  free(congruence);
  solver->congruence = NULL;
}

static bool is_hard(const struct terms *terms, const struct term_node *node) {
  if (node->op < TERM_MUL || node->op > TERM_SREM || node->width < LEAST_WIDTH || node->width > 64)
    return false;
  return node->op != TERM_MUL || !term_is_constant(terms, node->operands[1]) ||
         term_constant_value(terms, node->operands[1]) >= LEAST_FACTOR;
}

static void note_reads(struct congruence *congruence, const struct term_node *user) {
  const struct terms *terms = congruence->weaker.terms;
  for (uint32_t i = 0; i < node_child_count(user); i++)
    if (is_hard(terms, term_node(terms, node_children(user)[i])))
      *map_slot(&congruence->bits_read, node_children(user)[i]) |=
          user->op == TERM_EXTRACT ? width_mask(user->width) << node_extract_low(user)
                                   : width_mask(term_width(terms, node_children(user)[i]));
}

// False if the query is not for this stage.
static bool find_applications(struct solver *solver, const u32_vector *conditions) {
  u32_vector *applications = &solver->congruence->applications;
  u32_vector *stack = &solver->schedule;
  slots_reset(&solver->visited);
  map_clear(&solver->congruence->bits_read);
  applications->count = stack->count = 0;
  VECTOR_EACH (condition, *conditions)
    VECTOR_PUSH(*stack, *condition);
  for (term_t term;
       (term = term_walk_next(solver->terms, stack, slots_visited, &solver->visited));) {
    const struct term_node *node = term_node(solver->terms, term);
    slots_add(&solver->visited, term);
    solver->counters->work += TERM_WORK;
    note_reads(solver->congruence, node);
    if (is_hard(solver->terms, node))
      VECTOR_PUSH(*applications, term);
    if (term_op_is_float(node->op) || applications->count > MOST_APPLICATIONS ||
        (node->op == TERM_INPUT && node_input_index(node) >= FIRST_VARIABLE))
      return false;
  }
  return true;
}

static term_t representative(const struct congruence *congruence, term_t input) {
  for (term_t next; (next = (term_t)map_get(&congruence->equal.results, input));)
    input = next;
  return input;
}

// Takes two equal terms apart, as far as they are put together in the same way from input bytes.
static void unite_bytes(struct congruence *congruence, u32_vector *stack) {
  const struct terms *terms = congruence->equal.terms;
  while (stack->count) {
    term_t left = VECTOR_POP(*stack), right = VECTOR_POP(*stack);
    const struct term_node *a = term_node(terms, left), *b = term_node(terms, right);
    bool is_injective = a->op == TERM_CONCAT || a->op == TERM_ZEXT || a->op == TERM_SEXT;
    if (a->op == TERM_INPUT && b->op == TERM_INPUT) {
      left = representative(congruence, left);
      right = representative(congruence, right);
      if (left != right)
        map_put(&congruence->equal.results, max_u64(left, right), min_u64(left, right));
    } else if (is_injective && a->op == b->op && node_operand_width(a) == node_operand_width(b) &&
               stack->count < MOST_APPLICATIONS) {
      for (unsigned i = 0; i < a->arity; i++) {
        VECTOR_PUSH(*stack, a->operands[i]);
        VECTOR_PUSH(*stack, b->operands[i]);
      }
    }
  }
}

// Writes the statement with equal bytes made one, so that equal keys have one hash.
static void apply_equalities(struct solver *solver) {
  struct congruence *congruence = solver->congruence;
  struct map *results = &congruence->equal.results;
  map_clear(results);
  congruence->equalities.count = congruence->conditions.count = solver->schedule.count = 0;
  VECTOR_EACH (condition, solver->query.conditions) {
    const struct term_node *node = term_node(solver->terms, *condition);
    size_t before = results->count;
    for (unsigned i = 0; node->op == TERM_EQ && i < 2; i++)
      VECTOR_PUSH(solver->schedule, node->operands[i]);
    unite_bytes(congruence, &solver->schedule);
    if (results->count > before)
      VECTOR_PUSH(congruence->equalities, *condition);
  }
  MAP_EACH (entry, *results)
    entry->value = representative(congruence, (term_t)entry->key);
  struct problem real = statement_of_query(solver);
  for (size_t i = 0; i < solver->statement.first_held; i++)
    VECTOR_PUSH(congruence->conditions,
                results->count ? term_substitute(&congruence->equal, real.conditions[i])
                               : real.conditions[i]);
  solver->counters->work += TERM_WORK * results->count;
}

static term_t weaken(struct congruence *congruence, term_t term) {
  return term_substitute(&congruence->weaker, term);
}

static void add_variable(struct congruence *congruence, term_t application) {
  struct terms *terms = congruence->weaker.terms;
  unsigned width = term_width(terms, application);
  if (!map_get(&congruence->weaker.results, application)) {
    term_t word = term_input(terms, FIRST_VARIABLE + congruence->variables++);
    while (term_width(terms, word) < width)
      word = term_concat(terms, term_input(terms, FIRST_VARIABLE + congruence->variables++), word);
    map_put(&congruence->weaker.results, application, term_extract(terms, word, 0, width));
  }
}

static void add_range(struct congruence *congruence, term_t application) {
  struct terms *terms = congruence->weaker.terms;
  struct bounds bounds = term_bounds(terms, application);
  struct claim claim = {weaken(congruence, application), {bounds.low, bounds.high - bounds.low}};
  if (claim.arc.span != width_mask(term_width(terms, application)))
    claim_conditions(terms, claim, &congruence->conditions);
}

static void add_congruence(struct congruence *congruence, term_t first, term_t second) {
  struct terms *terms = congruence->weaker.terms;
  struct term_node a = *term_node(terms, first), b = *term_node(terms, second);
  if (a.op != b.op || a.width != b.width)
    return;
  term_t same = TERM_TRUE;
  for (unsigned i = 2; i-- && same != TERM_FALSE;) {
    term_t left = weaken(congruence, a.operands[i]), right = weaken(congruence, b.operands[i]);
    same = term_binary(terms, TERM_AND, same, term_binary(terms, TERM_EQ, left, right));
  }
  if (same == TERM_FALSE)
    return;
  term_t equal = term_binary(terms, TERM_EQ, weaken(congruence, first), weaken(congruence, second));
  VECTOR_PUSH(congruence->conditions, term_binary(terms, TERM_OR, term_not(terms, same), equal));
}

// The first conditions are in the places of the statement's.
static struct problem weaker_problem(struct solver *solver) {
  struct congruence *congruence = solver->congruence;
  const u32_vector *applications = &congruence->applications;
  VECTOR_EACH (application, *applications)
    add_variable(congruence, *application);
  VECTOR_EACH (condition, congruence->conditions)
    *condition = weaken(congruence, *condition);
  for (size_t i = 0; i < applications->count; i++) {
    add_range(congruence, applications->at[i]);
    for (size_t j = 0; j < i; j++)
      add_congruence(congruence, applications->at[j], applications->at[i]);
  }
  return (struct problem){congruence->conditions.at, congruence->conditions.count};
}

// The byte's value in the weaker question's solution, or what has been found for it since.
static uint8_t read_solution(const void *context, uint32_t input) {
  const struct solver *solver = context;
  const uint64_t *found = map_find(&solver->congruence->values, (uint64_t)input + 1);
  uint8_t value = 0;
  if (found)
    return (uint8_t)*found;
  return backend_input(solver->congruence->backend, input, &value)
             ? value
             : path_value(solver->query.path, input);
}

// Whether the term reads one short run of bytes, which is then its key.
static bool has_key(struct solver *solver, term_t term, struct interval *key) {
  struct input_set inputs = inputs_of(&solver->inputs, term);
  if (inputs.count != 1 || inputs.at->last - inputs.at->first >= MOST_KEY_BYTES)
    return false;
  *key = *inputs.at;
  return true;
}

static void invert_hashes(struct solver *solver, struct interval key) {
  struct congruence *congruence = solver->congruence;
  struct wanted_bits wanted[MOST_APPLICATIONS];
  size_t count = 0;
  evaluator_start(&solver->evaluator, solver->terms, read_solution, solver);
  solver->evaluated_model = 0;
  VECTOR_EACH (application, congruence->applications) {
    struct interval own;
    if (has_key(solver, *application, &own) && own.first == key.first && own.last == key.last)
      wanted[count++] =
          (struct wanted_bits){*application, map_get(&congruence->bits_read, *application),
                               evaluate(&solver->evaluator, weaken(congruence, *application))};
  }
  uint64_t bytes = 0;
  for (uint32_t input = key.first; input <= key.last; input++)
    bytes |= (uint64_t)read_solution(solver, input) << 8 * (input - key.first);
  preimage_find(solver, wanted, count, key, &bytes); // if it fails, the hashes may not matter
  for (uint32_t input = key.first; input <= key.last; input++, bytes >>= 8)
    map_put(&congruence->values, (uint64_t)input + 1, (uint8_t)bytes);
}

static bool solution_holds(struct solver *solver) {
  struct query *query = &solver->query;
  query->changes.count = 0;
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes) {
      term_t stand_in =
          term_substitute(&solver->congruence->equal, term_input(solver->terms, input));
      query_change(query, input,
                   read_solution(solver, node_input_index(term_node(solver->terms, stand_in))));
    }
  struct path *solved = query_check_changes(solver);
  path_release(solver, solved);
  return solved;
}

static bool finds_model(struct solver *solver) {
  struct congruence *congruence = solver->congruence;
  map_clear(&congruence->values);
  if (solution_holds(solver))
    return true;
  VECTOR_EACH (application, congruence->applications) {
    struct interval key;
    if (has_key(solver, *application, &key) &&
        !map_find(&congruence->values, (uint64_t)key.first + 1))
      invert_hashes(solver, key);
  }
  return solution_holds(solver);
}

enum answer congruence_solve(struct solver *solver) {
  if (solver->query.effort == EFFORT_QUICK || solver->options.backend > BACKEND_SAT)
    return ANSWER_UNKNOWN;
  if (solver->congruence && solver->congruence->weaker.results.count > MOST_TERMS)
    congruence_free(solver);
  if (!solver->congruence) {
    solver->congruence = xcalloc(1, sizeof *solver->congruence);
    solver->congruence->backend = backend_new(BACKEND_SAT, solver->terms, solver->counters);
    solver->congruence->equal.terms = solver->congruence->weaker.terms = solver->terms;
  }
  struct congruence *congruence = solver->congruence;
  if (!find_applications(solver, &solver->query.conditions) || !congruence->applications.count)
    return ANSWER_UNKNOWN;
  apply_equalities(solver);
  if (congruence->equalities.count && !find_applications(solver, &congruence->conditions))
    return ANSWER_UNKNOWN;
  bool lacks_memory = false;
  enum answer answer =
      backend_check(congruence->backend, weaker_problem(solver),
                    solver->query.effort == EFFORT_MODEST ? EFFORT_MODEST : EFFORT_KEEN,
                    stage_deadline(solver, &lacks_memory));
  if (answer == ANSWER_INFEASIBLE) {
    statement_read_core(solver, congruence->backend, solver->statement.first_held);
    VECTOR_EACH (equality, congruence->equalities)
      VECTOR_PUSH(solver->query.core, *equality);
  }
  return answer == ANSWER_FEASIBLE && !finds_model(solver) ? ANSWER_UNKNOWN : answer;
}
