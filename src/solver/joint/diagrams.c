// The bit-blaster gives each bit of each term a diagram, once for the whole run. The constraints
// are conjoined oldest first, so a path finds most of its conjunction made by its ancestors, and a
// question costs about one new conjunction. Work that runs out of budget is taken up again later.
#include "solver/joint/diagrams.h"

#include "solver/joint/bdd.h"
#include "solver/joint/bit_order.h"
#include "solver/joint/fixed_bits.h"
#include "solver/path.h"

enum {
  STEP_WORK = 12,
  CACHED_NODES = 1 << 16, // with more, each step waits for memory
  UNCACHED_STEP_WORK = 18,
  TERM_STEPS = 4,
  MOST_PRODUCT_BITS = 26, // in both operands; the diagrams of a product are exponential in them
  MOST_COPIES = 8,
  MOST_CONJUNCTIONS = 1 << 19,
  FIRST_SPARE_NODES = 1 << 16,
};

struct diagrams {
  struct bdds bdds;
  struct blaster blaster;
  struct bit_order order;
  struct map ages;         // of conditions: the order in which they were first met
  struct map conjunctions; // of two diagrams, which the table of results might lose
  struct map domains;      // an input and a domain, to its diagram
  struct map refused;      // conditions that have no diagram of a useful size
  struct map fixed;        // it outlasts the diagrams
  uint32_t byte;           // that is being given variables
  uint32_t spare_nodes;
  u32_vector fresh;
  uint8_t values[ORDER_MOST_BYTES];
};

static void drop(struct diagrams *diagrams) {
  bdds_free(&diagrams->bdds);
  blaster_free(&diagrams->blaster);
  bit_order_free(&diagrams->order);
  map_free(&diagrams->ages);
  map_free(&diagrams->conjunctions);
  map_free(&diagrams->domains);
}

void diagrams_free(struct solver *solver) {
  struct diagrams *diagrams = solver->diagrams;
  if (!diagrams)
    return;
  drop(diagrams);
  map_free(&diagrams->refused);
  map_free(&diagrams->fixed);
  VECTOR_FREE(diagrams->fresh);
  free(diagrams);
  solver->diagrams = NULL;
}

// Lists the query's terms that have no diagrams yet. False if they cannot have any.
static bool find_fresh_terms(struct solver *solver) {
  struct diagrams *diagrams = solver->diagrams;
  VECTOR_EACH (condition, solver->query.conditions)
    if (map_get(&diagrams->refused, *condition))
      return false;
  size_t most = (size_t)diagrams->bdds.steps_left / TERM_STEPS;
  bool is_possible = list_fresh_terms(solver, &diagrams->blaster, most, &diagrams->fresh);
  diagrams->bdds.steps_left -= TERM_STEPS * (int64_t)diagrams->fresh.count;
  return is_possible;
}

static literal new_variable(void *context, unsigned bit) {
  struct diagrams *diagrams = context;
  return bdd_variable(&diagrams->bdds, bit_order_level(&diagrams->order, diagrams->byte, bit));
}

static bool add_inputs(struct solver *solver) {
  struct diagrams *diagrams = solver->diagrams;
  diagrams->byte = (uint32_t)diagrams->order.bytes.count;
  if (!bit_order_extend(&diagrams->order, solver->terms, &diagrams->fresh)) {
    diagrams->bdds.is_full = diagrams->byte > 0;
    return false;
  }
  for (; diagrams->byte < diagrams->order.bytes.count; diagrams->byte++) {
    term_t input = term_input(solver->terms, diagrams->order.bytes.at[diagrams->byte].input);
    fixed_bits_blast(&diagrams->fixed, &diagrams->blaster, input, new_variable, diagrams);
  }
  return true;
}

// How many bits it takes to write the term's values, leaving out a sign's copies.
static unsigned significant_bits(const struct blaster *blaster, term_t term) {
  const literal *bits = blasted(blaster, term);
  unsigned low = 0, high = term_width(blaster->terms, term) - 1;
  while (high && bits[high - 1] == bits[high])
    high--;
  while (low < high && bits[low] == LITERAL_FALSE)
    low++;
  return high - low;
}

// A factor with few bits set only adds a few shifted copies, as in counting bits by the word.
static bool is_short_sum(const struct terms *terms, const struct term_node *node) {
  return node->op == TERM_MUL && node->width <= 64 &&
         __builtin_popcountll(term_constant_value(terms, node->operands[1])) <= MOST_COPIES;
}

static bool is_hard_product(const struct blaster *blaster, const struct term_node *node) {
  bool overflows = node->op == TERM_SMUL_OVERFLOWS || node->op == TERM_UMUL_OVERFLOWS;
  if (!overflows && (node->op < TERM_MUL || node->op > TERM_SREM))
    return false;
  unsigned left = significant_bits(blaster, node->operands[0]);
  unsigned right = significant_bits(blaster, node->operands[1]);
  if (term_is_constant(blaster->terms, node->operands[1]))
    return 2 * min_u64(left, right) > MOST_PRODUCT_BITS && !is_short_sum(blaster->terms, node);
  return left + right > MOST_PRODUCT_BITS && min_u64(left, right) > 1;
}

static void refuse_users(struct solver *solver, term_t hard) {
  struct diagrams *diagrams = solver->diagrams;
  slots_put(&solver->visited, hard, true);
  VECTOR_EACH (term, diagrams->fresh) {
    const struct term_node *node = term_node(solver->terms, *term);
    for (uint32_t i = 0; i < node_child_count(node); i++)
      if (slots_have(&solver->visited, node_children(node)[i]) &&
          slots_get(&solver->visited, node_children(node)[i]))
        slots_put(&solver->visited, *term, true);
    if (node->width == 1 && slots_get(&solver->visited, *term))
      map_put(&diagrams->refused, *term, true);
  }
}

static bool build_terms(struct solver *solver) {
  struct diagrams *diagrams = solver->diagrams;
  struct blaster *blaster = &diagrams->blaster;
  if (!find_fresh_terms(solver) || !add_inputs(solver))
    return false;
  blaster->circuit.is_abandoned = bdds_gave_up(&diagrams->bdds);
  blaster->stack.count = 0;
  VECTOR_EACH (term, diagrams->fresh) {
    if (is_hard_product(blaster, term_node(solver->terms, *term))) {
      refuse_users(solver, *term);
      return false;
    }
    if (!blast(blaster, *term)) {
      diagrams->bdds.is_full |= !bdds_gave_up(&diagrams->bdds); // the blaster itself is
      return false;
    }
  }
  return true;
}

static bdd_t conjoin(struct diagrams *diagrams, bdd_t a, bdd_t b) {
  uint64_t key = (uint64_t)(uint32_t)a << 32 | (uint32_t)b;
  bdd_t both = (bdd_t)map_get(&diagrams->conjunctions, key);
  if (both)
    return both;
  both = bdd_and(&diagrams->bdds, a, b);
  if (diagrams->conjunctions.count == MOST_CONJUNCTIONS)
    map_clear(&diagrams->conjunctions);
  if (!bdds_gave_up(&diagrams->bdds))
    map_put(&diagrams->conjunctions, key, (uint32_t)both);
  return both;
}

static bdd_t conjoin_constraints(struct solver *solver) {
  struct diagrams *diagrams = solver->diagrams;
  query_sort_constraints(&solver->query, &diagrams->ages, &diagrams->fresh);
  bdd_t all = BDD_TRUE;
  VECTOR_EACH (constraint, diagrams->fresh)
    all = conjoin(diagrams, all, *blasted(&diagrams->blaster, *constraint));
  return all;
}

static bdd_t domain_diagram(struct solver *solver, const literal *bits, uint32_t input,
                            domain_t domain) {
  struct diagrams *diagrams = solver->diagrams;
  uint64_t key = (uint64_t)domain << 32 | input;
  bdd_t known = (bdd_t)map_get(&diagrams->domains, key), layer[BYTE_VALUES];
  if (known)
    return known;
  for (unsigned value = 0; value < BYTE_VALUES; value++)
    layer[value] =
        byte_set_has(&domain_at(&solver->domains, domain)->set, value) ? BDD_TRUE : BDD_FALSE;
  for (unsigned bit = 0; bit < 8; bit++)
    for (unsigned i = 0; i < (unsigned)BYTE_VALUES >> bit; i += 2)
      layer[i / 2] = bdd_choose(&diagrams->bdds, bits[bit], layer[i + 1], layer[i]);
  if (!bdds_gave_up(&diagrams->bdds))
    map_put(&diagrams->domains, key, (uint32_t)layer[0]);
  return layer[0];
}

static bdd_t conjoin_domains(struct solver *solver) {
  struct diagrams *diagrams = solver->diagrams;
  bdd_t all = BDD_TRUE;
  VECTOR_EACH (bytes, solver->query.bytes)
    BLOCK_EACH (input, *bytes) {
      domain_t domain = path_domain(solver->query.path, input);
      const literal *bits = domain == DOMAIN_ANY
                                ? NULL
                                : blasted(&diagrams->blaster, term_input(solver->terms, input));
      if (bits)
        all = conjoin(diagrams, all, domain_diagram(solver, bits, input, domain));
    }
  return all;
}

static bool get_bit(void *values, uint32_t level) {
  return ((const uint8_t *)values)[level_byte(level)] >> level_bit(level) & 1;
}

static void flip_bit(void *values, uint32_t level) {
  ((uint8_t *)values)[level_byte(level)] ^= (uint8_t)(1U << level_bit(level));
}

static enum answer decide(struct solver *solver) {
  struct diagrams *diagrams = solver->diagrams;
  struct query *query = &solver->query;
  if (!build_terms(solver))
    return ANSWER_UNKNOWN;
  bdd_t goal =
      conjoin(diagrams, conjoin_domains(solver), *blasted(&diagrams->blaster, query_goal(query)));
  bdd_t constraints = goal == BDD_FALSE ? BDD_TRUE : conjoin_constraints(solver);
  const struct ordered_byte *bytes = diagrams->order.bytes.at;
  for (size_t i = 0; i < diagrams->order.bytes.count; i++)
    diagrams->values[i] = path_value(query->path, bytes[i].input);
  struct bdd_assignment assignment = {get_bit, flip_bit, diagrams->values};
  bool is_feasible = bdd_satisfy_both(&diagrams->bdds, goal, constraints, &assignment);
  if (bdds_gave_up(&diagrams->bdds))
    return ANSWER_UNKNOWN;
  for (size_t i = 0; is_feasible && i < diagrams->order.bytes.count; i++)
    query_change(query, bytes[i].input, diagrams->values[i]);
  return is_feasible ? ANSWER_FEASIBLE : ANSWER_INFEASIBLE;
}

// An order that has long answered nothing gives way to the other, which gets more nodes to try
// with.
static void review(struct diagrams *diagrams, enum answer answer) {
  uint32_t nodes = diagrams->bdds.count;
  if (answer != ANSWER_UNKNOWN)
    diagrams->spare_nodes = (uint32_t)max_u64(diagrams->spare_nodes, 4 * (uint64_t)nodes);
  if (nodes > FIRST_SPARE_NODES + diagrams->spare_nodes || diagrams->bdds.is_full) {
    diagrams->order.is_second_choice ^= true;
    diagrams->spare_nodes = 2 * nodes;
    drop(diagrams);
  }
}

enum answer diagrams_solve(struct solver *solver) {
  if (!solver->diagrams)
    solver->diagrams = xcalloc(1, sizeof *solver->diagrams);
  struct diagrams *diagrams = solver->diagrams;
  if (!fixed_bits_update(&diagrams->fixed, solver))
    drop(diagrams);
  if (!diagrams->bdds.room) {
    bdds_init(&diagrams->bdds);
    diagrams->blaster = (struct blaster){.terms = solver->terms, .circuit.bdds = &diagrams->bdds};
  }
  bool lacks_memory = false;
  diagrams->bdds.deadline = stage_deadline(solver, &lacks_memory);
  uint64_t step_work = diagrams->bdds.room > CACHED_NODES ? UNCACHED_STEP_WORK : STEP_WORK;
  int64_t allowed = diagrams->bdds.steps_left = (int64_t)(solver->allowance / step_work);
  enum answer answer = decide(solver);
  uint64_t steps = (uint64_t)(allowed - diagrams->bdds.steps_left) + solver->query.conditions.count;
  solver->counters->work += step_work * steps;
  review(diagrams, answer);
  return answer;
}
