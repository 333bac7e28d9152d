// Bit-slicing. Terms are bit-blasted into one netlist for the whole run, and each question sweeps
// the part that it reads (sweep.h). The goal's latest bytes change most often, since a program that
// reads its input in order has constrained those least.
#include "solver/joint/slicing.h"

#include "solver/backend/arithmetic.h"
#include "solver/joint/fixed_bits.h"
#include "solver/joint/sign_copies.h"
#include "solver/joint/sweep.h"
#include "solver/path.h"

#include <string.h>

enum {
  TERM_WORK = 32,
  GATE_WORK = 24,
  CALL_WORK = 1,
  DOMAIN_WORK = 256,
  MOST_GATES = 1 << 19,
  SURE_BITS = 32, // with more, a search can hardly try them all
  EARLY_STAKE = 1 << 15,
  LEAST_LOW_BITS = 4,
  IS_DOMAIN = 0, // a check's name, where it is not a condition
};

struct slicing {
  struct blaster blaster;
  struct map fixed;
  struct sign_copies copies;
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
  sign_copies_free(&slicing->copies);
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

static void narrow(struct slicing *slicing, term_t term) {
  const struct term_node *node = term_node(slicing->blaster.terms, term);
  if (node->width > 64 || map_find(&slicing->range_places, term))
    return;
  struct range range = range_of(slicing, term);
  literal *bits = slicing->blaster.bits.at + map_get(&slicing->blaster.places, term);
  unsigned length = word_length(bits, node->width, true);
  if (length < node->width)
    range_narrow(&range, arc_between(-width_sign(length), width_sign(length) - 1, node->width),
                 node->width);
  map_put(&slicing->range_places, term, slicing->ranges.count);
  VECTOR_PUSH(slicing->ranges, range);
  narrow_bits(bits, node->width, range.bounds, range_signed(node, &range));
}

// NOLINTNEXTLINE(misc-no-recursion)
static const literal *encode_input(struct solver *solver, uint32_t input) {
  struct slicing *slicing = solver->slicing;
  struct blaster *blaster = &slicing->blaster;
  term_t term = term_input(solver->terms, input);
  if (blasted(blaster, term))
    return blasted(blaster, term);
  slicing->input = input;
  fixed_bits_blast(&slicing->fixed, blaster, term, new_wire, slicing);
  input_bit sign = sign_copies_sign(&slicing->copies, solver->terms, input);
  literal copy = sign / 8 <= input ? encode_input(solver, (uint32_t)(sign / 8))[sign % 8] : 0;
  literal *bits = blaster->bits.at + map_get(&blaster->places, term);
  for (unsigned bit = 0; bit < 8; bit++)
    if ((input_bit)input * 8 + bit > sign && abs(bits[bit]) != LITERAL_TRUE)
      bits[bit] = copy;
  narrow(slicing, term);
  return bits;
}

static bool encode(struct solver *solver, term_t term) {
  struct slicing *slicing = solver->slicing;
  struct blaster *blaster = &slicing->blaster;
  const struct circuit *circuit = &blaster->circuit;
  int64_t gates = circuit->variables;
  unsigned calls = circuit->calls;
  const struct term_node *node = term_node(blaster->terms, term);
  if (node->op == TERM_INPUT)
    encode_input(solver, node_input_index(node));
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
    is_possible = is_possible && encode(solver, *term);
  return is_possible;
}

static uint64_t input_bit_of(const struct slicing *slicing, const struct sweep_variable *variable) {
  return map_get(&slicing->input_bits, (uint64_t)variable->wire);
}

static const struct domain *domain_of(const struct solver *solver, uint32_t input) {
  return domain_at(&solver->domains, path_domain(solver->query.path, input));
}

// The bits of an input byte that the sweep has variables for.
static uint8_t read_bits(const struct slicing *slicing, const literal *bits) {
  uint8_t read = 0;
  for (unsigned bit = 0; bits && bit < 8; bit++)
    read |= (uint8_t)((abs(bits[bit]) != LITERAL_TRUE && sweep_reads(&slicing->sweep, bits[bit]))
                      << bit);
  return read;
}

// Whether some value in the domain has the bits that are read. The others are left out of the
// search, so a program that reads four bits of a byte costs four.
static literal domain_wire(struct circuit *circuit, const struct domain *domain,
                           const literal *bits, uint8_t read) {
  literal layer[BYTE_VALUES];
  for (unsigned value = 0; value < BYTE_VALUES; value++)
    layer[value] = byte_set_has(&domain->set, value) ? LITERAL_TRUE : LITERAL_FALSE;
  // The bits that are not read go first, while the layer has only constants.
  for (unsigned bit = 1; bit < BYTE_VALUES; bit *= 2)
    for (unsigned value = 0; !(read & bit) && value < BYTE_VALUES; value++)
      if (layer[value] == LITERAL_TRUE)
        layer[value ^ bit] = LITERAL_TRUE;
  for (unsigned bit = 0; bit < 8; bit++)
    for (unsigned i = 0; i < (unsigned)BYTE_VALUES >> bit; i += 2)
      layer[i / 2] = layer[i] == layer[i + 1]
                         ? layer[i]
                         : circuit_choose(circuit, bits[bit], layer[i + 1], layer[i]);
  return layer[0];
}

// A domain that only fixes some bits needs no check, unless they are copies from another byte.
static bool needs_check(struct solver *solver, uint32_t input) {
  const struct domain *domain = domain_of(solver, input);
  return domain->size < BYTE_VALUES >> __builtin_popcount(domain->zeros | domain->ones) ||
         (domain->size < BYTE_VALUES &&
          sign_copies_sign(&solver->slicing->copies, solver->terms, input) / 8 < input);
}

// The domains are checked first, as they cost least.
static bool add_domain_checks(struct solver *solver) {
  struct slicing *slicing = solver->slicing;
  struct sweep *sweep = &slicing->sweep;
  struct circuit *circuit = &slicing->blaster.circuit;
  VECTOR_EACH (bytes, solver->query.bytes)
    BLOCK_EACH (input, *bytes) {
      const literal *bits = blasted(&slicing->blaster, term_input(solver->terms, input));
      uint8_t read = read_bits(slicing, bits);
      if (!read || !needs_check(solver, input))
        continue;
      sweep->work_left -= DOMAIN_WORK;
      VECTOR_PUSH(sweep->checks, (struct sweep_check){0});
      memmove(sweep->checks.at + 1, sweep->checks.at,
              (sweep->checks.count - 1) * sizeof *sweep->checks.at);
      sweep->checks.at[0] = (struct sweep_check){
          .wire = domain_wire(circuit, domain_of(solver, input), bits, read), .name = IS_DOMAIN};
    }
  return !circuit->is_abandoned && sweep_extend(sweep, circuit);
}

static bool add_checks(struct solver *solver) {
  struct slicing *slicing = solver->slicing;
  slicing->sweep.checks.count = 0;
  query_sort_constraints(&solver->query, &slicing->ages, &slicing->terms);
  VECTOR_PUSH(slicing->terms, query_goal(&solver->query));
  VECTOR_EACH (condition, slicing->terms)
    VECTOR_PUSH(
        slicing->sweep.checks,
        (struct sweep_check){.wire = *blasted(&slicing->blaster, *condition), .name = *condition});
  return sweep_prepare(&slicing->sweep, &slicing->blaster.circuit) && add_domain_checks(solver);
}

// Returns how many are free.
static unsigned describe_variables(struct solver *solver) {
  struct slicing *slicing = solver->slicing;
  const struct path *path = solver->query.path;
  struct input_set goal = inputs_of(&solver->inputs, query_goal(&solver->query));
  unsigned count = 0;
  VECTOR_EACH (variable, slicing->sweep.variables) {
    uint64_t place = input_bit_of(slicing, variable);
    uint32_t input = (uint32_t)(place / 8);
    const struct domain *domain = domain_of(solver, input);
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
    uint64_t place = input_bit_of(slicing, variable);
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

// A sweep soon knows whether it will end in time, so a large overdraft is seldom lost.
static enum answer search_all(struct solver *solver) {
  static const int64_t overdrafts[] = {[EFFORT_MODEST] = 1, [EFFORT_KEEN] = 15, [EFFORT_FULL] = 63};
  struct sweep *sweep = &solver->slicing->sweep;
  int64_t overdraft = overdrafts[solver->query.effort] * (int64_t)solver->allowance;
  sweep->work_left += overdraft;
  enum answer answer = sweep_run(sweep, &solver->slicing->blaster.circuit);
  sweep->work_left -= overdraft;
  return answer;
}

static enum answer search(struct solver *solver) {
  struct sweep *sweep = &solver->slicing->sweep;
  if (describe_variables(solver) <= SURE_BITS)
    return search_all(solver);
  bool is_early = !solver->budgets.dear_work;
  int64_t kept = is_early && sweep->work_left > EARLY_STAKE ? sweep->work_left - EARLY_STAKE : 0;
  sweep->work_left -= kept;
  enum answer answer = gamble(solver);
  sweep->work_left += kept;
  return answer;
}

// The bits that were not read change only as far as the domain needs.
static void report_model(struct solver *solver) {
  struct slicing *slicing = solver->slicing;
  struct map ones = {0};
  VECTOR_EACH (variable, slicing->sweep.variables)
    map_put(&ones, (uint64_t)variable->wire, variable->value);
  VECTOR_EACH (bytes, solver->query.bytes)
    BLOCK_EACH (input, *bytes) {
      const literal *bits = blasted(&slicing->blaster, term_input(solver->terms, input));
      uint8_t unread = (uint8_t)~read_bits(slicing, bits), others = 0;
      uint8_t value = path_value(solver->query.path, input) & unread;
      for (unsigned bit = 0; bit < 8; bit++)
        if (!(unread >> bit & 1))
          value |= (uint8_t)(map_get(&ones, (uint64_t)bits[bit]) << bit);
      while (!byte_set_has(&domain_of(solver, input)->set, value ^ others) && others != unread)
        others = (uint8_t)(others - unread) & unread;
      query_change(&solver->query, input, value ^ others);
    }
  map_free(&ones);
}

static void report_core(struct solver *solver) {
  struct query *query = &solver->query;
  VECTOR_EACH (check, solver->slicing->sweep.checks)
    if (check->was_needed && check->name != IS_DOMAIN)
      VECTOR_PUSH(query->core, check->name);
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes)
      VECTOR_PUSH(query->core_inputs, input);
  sign_copies_explain(&solver->slicing->copies, solver);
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
  bool keeps_copies = sign_copies_update(&slicing->copies, solver);
  if (!fixed_bits_update(&slicing->fixed, solver) || !keeps_copies)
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
