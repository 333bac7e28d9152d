// Bit-slicing. Terms are bit-blasted into one netlist for the whole run, and each question sweeps
// the part that it reads (sweep.h). The goal's latest bytes change most often, since a program that
// reads its input in order has constrained those least.
#include "solver/joint/slicing.h"

#include "solver/joint/fixed_bits.h"
#include "solver/joint/sweep.h"
#include "solver/path.h"

enum {
  TERM_WORK = 32,
  GATE_WORK = 24,
  CALL_WORK = 1,
  MOST_GATES = 1 << 19,
  SURE_BITS = 32, // with more, a search can hardly try them all
  EARLY_STAKE = 1 << 15,
  LEAST_LOW_BITS = 4,
  IS_DOMAIN = 0, // a check's name, where it is not a condition
};

struct slicing {
  struct blaster blaster;
  struct map fixed;
  struct map input_bits; // from a wire to its input times 8, plus its bit
  struct map ages;
  struct map range_places;     // by term
  VECTOR(struct range) ranges; // given the fixed bits
  struct sweep sweep;
  u32_vector terms;
  uint32_t input; // that is being given wires
};

static void drop(struct slicing *slicing) {
  blaster_free(&slicing->blaster);
  map_free(&slicing->input_bits);
  map_free(&slicing->ages);
  map_free(&slicing->range_places);
  VECTOR_FREE(slicing->ranges);
}

void slicing_free(struct solver *solver) {
  struct slicing *slicing = solver->slicing;
  if (!slicing)
    return;
  drop(slicing);
  map_free(&slicing->fixed);
  sweep_free(&slicing->sweep);
  VECTOR_FREE(slicing->terms);
  free(slicing);
  solver->slicing = NULL;
}

static literal new_wire(void *context, unsigned bit) {
  struct slicing *slicing = context;
  literal wire = circuit_input(&slicing->blaster.circuit);
  map_put(&slicing->input_bits, (uint64_t)wire, (uint64_t)slicing->input * 8 + bit);
  return wire;
}

static struct range range_of(const struct slicing *slicing, term_t term) {
  const struct terms *terms = slicing->blaster.terms;
  const struct term_node *node = term_node(terms, term);
  struct range own = range_of_bounds(node->bounds);
  const literal *bits = blasted(&slicing->blaster, term);
  if (node->op == TERM_INPUT) {
    for (unsigned i = 0; i < node->width; i++) {
      own.bounds.zeros |= (uint64_t)(bits[i] == LITERAL_FALSE) << i;
      own.bounds.ones |= (uint64_t)(bits[i] == LITERAL_TRUE) << i;
    }
    return range_of_bounds(bounds_tighten(own.bounds, node->width));
  }
  const struct range *operands[3] = {&own, &own, &own};
  for (unsigned i = 0; i < node->arity; i++) {
    const uint64_t *place = map_find(&slicing->range_places, node->operands[i]);
    if (!place)
      return own;
    operands[i] = &slicing->ranges.at[*place];
  }
  return node->arity ? range_transfer(terms, node, operands) : own;
}

// Gates cannot see that the top bits of a small number are 0, or copies of its sign. Once its range
// says so, nothing reads the gates that made them.
static void narrow(struct slicing *slicing, term_t term) {
  const struct term_node *node = term_node(slicing->blaster.terms, term);
  if (node->width > 64 || map_find(&slicing->range_places, term))
    return;
  struct range range = range_of(slicing, term);
  map_put(&slicing->range_places, term, slicing->ranges.count);
  VECTOR_PUSH(slicing->ranges, range);
  literal *bits = slicing->blaster.bits.at + map_get(&slicing->blaster.places, term);
  struct signed_range limits = range_signed(node, &range);
  unsigned sign =
      63 - (unsigned)min_u64(__builtin_clrsbll(limits.low), __builtin_clrsbll(limits.high));
  for (unsigned i = 0; i < node->width; i++)
    if ((range.bounds.zeros | range.bounds.ones) >> i & 1)
      bits[i] = range.bounds.ones >> i & 1 ? LITERAL_TRUE : LITERAL_FALSE;
    else if (i > sign)
      bits[i] = bits[sign];
}

static bool encode(struct slicing *slicing, term_t term) {
  struct blaster *blaster = &slicing->blaster;
  const struct circuit *circuit = &blaster->circuit;
  int64_t gates = circuit->variables;
  unsigned calls = circuit->calls;
  const struct term_node *node = term_node(blaster->terms, term);
  if (node->op == TERM_INPUT) {
    slicing->input = node_input_index(node);
    fixed_bits_blast(&slicing->fixed, blaster, term, new_wire, slicing);
  }
  bool fits = blast(blaster, term);
  if (fits)
    narrow(slicing, term);
  slicing->sweep.work_left -=
      GATE_WORK * (circuit->variables - gates) + CALL_WORK * (int64_t)(circuit->calls - calls);
  return fits && slicing->sweep.work_left > 0;
}

static bool encode_conditions(struct solver *solver) {
  struct slicing *slicing = solver->slicing;
  bool is_possible =
      list_fresh_terms(solver, &slicing->blaster, solver->allowance / TERM_WORK, &slicing->terms);
  slicing->sweep.work_left -= TERM_WORK * (int64_t)slicing->terms.count;
  VECTOR_EACH (term, slicing->terms)
    is_possible = is_possible && encode(slicing, *term);
  return is_possible;
}

static bool add_check(struct slicing *slicing, term_t condition, uint32_t name) {
  if (!encode(slicing, condition))
    return false;
  VECTOR_PUSH(slicing->sweep.checks,
              (struct sweep_check){.wire = *blasted(&slicing->blaster, condition), .name = name});
  return true;
}

// A domain that only fixes some bits needs no check.
static bool add_checks(struct solver *solver) {
  struct slicing *slicing = solver->slicing;
  const struct query *query = &solver->query;
  bool fits = true;
  slicing->sweep.checks.count = 0;
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes) {
      struct domain domain = *domain_at(&solver->domains, path_domain(query->path, input));
      if (domain.size < BYTE_VALUES >> __builtin_popcount(domain.zeros | domain.ones) &&
          blasted(&slicing->blaster, term_input(solver->terms, input)))
        fits = fits &&
               add_check(slicing, byte_set_condition(solver->terms, &domain.set, input), IS_DOMAIN);
    }
  query_sort_constraints(query, &slicing->ages, &slicing->terms);
  VECTOR_PUSH(slicing->terms, query_goal(query));
  VECTOR_EACH (condition, slicing->terms)
    fits = fits && add_check(slicing, *condition, *condition);
  return fits;
}

// Returns how many are free.
static unsigned describe_variables(struct solver *solver) {
  struct slicing *slicing = solver->slicing;
  const struct path *path = solver->query.path;
  struct input_set goal = inputs_of(&solver->inputs, query_goal(&solver->query));
  unsigned count = 0;
  VECTOR_EACH (variable, slicing->sweep.variables) {
    uint64_t place = map_get(&slicing->input_bits, (uint64_t)variable->wire);
    uint32_t input = (uint32_t)(place / 8);
    const struct domain *domain = domain_at(&solver->domains, path_domain(path, input));
    bool is_in_goal = input_set_mask(goal, input / BLOCK_BYTES) >> input % BLOCK_BYTES & 1;
    variable->value = path_value(path, input) >> place % 8 & 1;
    variable->is_fixed = (domain->zeros | domain->ones) >> place % 8 & 1;
    variable->rank = (uint64_t)is_in_goal << 63 | (place ^ 7);
    count += !variable->is_fixed;
  }
  return count;
}

// Sets the tag of each step of the tape that lies in the high part of a word.
static void tag_high_parts(struct tape *tape) {
  for (struct step *step = &VECTOR_LAST(tape->steps); step != tape->steps.at; step--)
    if (step->op == TERM_CONCAT) {
      tape->steps.at[step->operands[0]].tag = true;
      tape->steps.at[step->operands[1]].tag |= step->tag;
    }
}

// Lets only the low bits of each word change. A search of all the bits would never get past the
// last word, while keys and counts that are small mostly do as well as any. False if there are no
// words.
static bool keep_low_bits(struct solver *solver) {
  struct slicing *slicing = solver->slicing;
  struct tape *tape = &solver->tape;
  if (!query_load_tape(solver))
    return false;
  tag_high_parts(tape);
  unsigned words = 0;
  VECTOR_EACH (place, tape->inputs)
    words += !tape->steps.at[*place].tag;
  if (words == tape->inputs.count)
    return false;
  VECTOR_EACH (variable, slicing->sweep.variables) {
    uint64_t place = map_get(&slicing->input_bits, (uint64_t)variable->wire);
    term_t input = term_input(solver->terms, (uint32_t)(place / 8));
    variable->is_held = tape->steps.at[tape_place(tape, input)].tag ||
                        place % 8 >= max_u64(SURE_BITS / max_u64(words, 1), LEAST_LOW_BITS);
  }
  return true;
}

// With too many bits to try them all, only luck can answer. That gets a small stake until some
// question has proved dear.
static enum answer gamble(struct solver *solver) {
  struct sweep *sweep = &solver->slicing->sweep;
  const struct circuit *circuit = &solver->slicing->blaster.circuit;
  if (keep_low_bits(solver)) {
    enum answer answer = sweep_run(sweep, circuit);
    if (answer != ANSWER_UNKNOWN || !sweep_prepare(sweep, circuit))
      return answer;
    describe_variables(solver);
  }
  return sweep_run(sweep, circuit);
}

static enum answer search(struct solver *solver) {
  struct sweep *sweep = &solver->slicing->sweep;
  const struct circuit *circuit = &solver->slicing->blaster.circuit;
  if (!sweep_prepare(sweep, circuit))
    return ANSWER_UNKNOWN;
  if (describe_variables(solver) <= SURE_BITS)
    return sweep_run(sweep, circuit);
  bool is_early = !solver->budgets.dear_work;
  int64_t kept = is_early && sweep->work_left > EARLY_STAKE ? sweep->work_left - EARLY_STAKE : 0;
  sweep->work_left -= kept;
  enum answer answer = gamble(solver);
  sweep->work_left += kept;
  return answer;
}

static void report_model(struct solver *solver) {
  struct slicing *slicing = solver->slicing;
  struct map flips = {0};
  VECTOR_EACH (variable, slicing->sweep.variables) {
    uint64_t place = map_get(&slicing->input_bits, (uint64_t)variable->wire);
    if (variable->value != (path_value(solver->query.path, (uint32_t)(place / 8)) >> place % 8 & 1))
      *map_slot(&flips, place / 8 + 1) |= 1U << place % 8;
  }
  MAP_EACH (entry, flips) {
    uint32_t input = (uint32_t)(entry->key - 1);
    query_change(&solver->query, input,
                 (uint8_t)(path_value(solver->query.path, input) ^ entry->value));
  }
  map_free(&flips);
}

static void report_core(struct solver *solver) {
  struct query *query = &solver->query;
  VECTOR_EACH (check, solver->slicing->sweep.checks)
    if (check->was_needed && check->name != IS_DOMAIN)
      VECTOR_PUSH(query->core, check->name);
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes)
      VECTOR_PUSH(query->core_inputs, input);
}

static enum answer decide(struct solver *solver) {
  if (!encode_conditions(solver) || !add_checks(solver))
    return ANSWER_UNKNOWN;
  enum answer answer = search(solver);
  if (answer == ANSWER_FEASIBLE)
    report_model(solver);
  if (answer == ANSWER_INFEASIBLE)
    report_core(solver);
  return answer;
}

enum answer slicing_solve(struct solver *solver) {
  if (!solver->slicing)
    solver->slicing = xcalloc(1, sizeof *solver->slicing);
  struct slicing *slicing = solver->slicing;
  struct circuit *circuit = &slicing->blaster.circuit;
  if (!fixed_bits_update(&slicing->fixed, solver))
    drop(slicing);
  if (!circuit->variables) {
    slicing->blaster.terms = solver->terms;
    circuit_init_netlist(circuit);
  }
  bool lacks_memory = false;
  circuit->deadline = slicing->sweep.deadline = stage_deadline(solver, &lacks_memory);
  slicing->sweep.work_left = (int64_t)solver->allowance;
  enum answer answer = decide(solver);
  solver->counters->work += (uint64_t)((int64_t)solver->allowance - slicing->sweep.work_left);
  if (circuit->is_abandoned || circuit->variables > MOST_GATES)
    drop(slicing);
  return answer;
}
