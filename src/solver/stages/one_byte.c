// Truth sets and exact ranges of terms over one input byte.
#include "solver/stages/one_byte.h"

#include "solver/path.h"

enum { MOST_REMEMBERED_RANGES = 1 << 15 };

void one_byte_forget(struct solver *solver) {
  slots_reset(&solver->truths);
  map_clear(&solver->range_places);
  solver->ranges.count = 0;
}

// The term's value for each listed value of its byte, indexed by that value; or NULL.
static const uint64_t *tabulate(struct solver *solver, term_t term, const uint8_t *values,
                                unsigned count) {
  struct tape *tape = &solver->byte_tape;
  tape_clear(tape);
  if (!tape_add(tape, term, TAPE_MOST_LANE_STEPS))
    return NULL;
  tape_reserve_lanes(tape);
  for (uint32_t place = 0; place < tape->steps.count; place++) {
    struct step *step = &tape->steps.at[place];
    step->tag = step->op != TERM_CONSTANT;
    if (step->tag)
      tape_run_lanes(tape, place, values, count);
  }
  return tape_lanes(tape, tape_place(tape, term));
}

static struct byte_set set_of_arc(struct arc arc) {
  struct byte_set set = {0};
  for (uint64_t done = 0, run = 0; done <= arc.span; done += run) {
    unsigned from = (arc.first + done) % BYTE_VALUES;
    run = min_u64(64 - from % 64, arc.span + 1 - done);
    set.words[from / 64] |= width_mask((unsigned)run) << from % 64;
  }
  return set;
}

static bool compute_truth(struct solver *solver, term_t condition, struct byte_set *set) {
  struct claim claim = claim_of_condition(solver->terms, condition);
  if (term_node(solver->terms, claim.subject)->op == TERM_INPUT) {
    *set = set_of_arc(claim.arc);
    return true;
  }
  uint8_t values[BYTE_VALUES];
  unsigned count = byte_set_list(&domain_at(&solver->domains, DOMAIN_ANY)->set, values);
  const uint64_t *results = tabulate(solver, condition, values, count);
  for (unsigned value = 0; results && value < BYTE_VALUES; value++)
    set->words[value / 64] |= results[value] << value % 64;
  return results;
}

static bool reads_one_byte(struct solver *solver, term_t term) {
  return solver_uses(solver, TECHNIQUE_VALUE_SETS) &&
         input_set_is_one_byte(inputs_of(&solver->inputs, term));
}

void one_byte_learn(struct solver *solver, term_t condition) {
  struct byte_set set = {0};
  uint32_t cached = TRUTH_NONE;
  if (reads_one_byte(solver, condition) && compute_truth(solver, condition, &set))
    cached = byte_set_is_empty(set) ? TRUTH_NEVER
                                    : TRUTH_DOMAINS + domains_intern(&solver->domains, set);
  slots_put(&solver->truths, condition, cached);
}

static bool compute_range(struct solver *solver, term_t term, domain_t domain,
                          struct range *range) {
  uint8_t values[BYTE_VALUES];
  unsigned count = byte_set_list(&domain_at(&solver->domains, domain)->set, values);
  const uint64_t *results = tabulate(solver, term, values, count);
  if (!results)
    return false;
  unsigned width = term_node(solver->terms, term)->width;
  uint64_t sign = width_sign(width), biased_low = UINT64_MAX, biased_high = 0;
  struct bounds bounds = bounds_exact(width, results[values[0]]);
  for (unsigned i = 0; i < count; i++) {
    uint64_t result = results[values[i]];
    bounds = bounds_join(bounds, bounds_exact(width, result));
    biased_low = min_u64(biased_low, result ^ sign);
    biased_high = max_u64(biased_high, result ^ sign);
  }
  *range = range_of_bounds(bounds);
  range_narrow(range, arc_between(biased_low ^ sign, biased_high ^ sign, width), width);
  return true;
}

bool one_byte_range(struct solver *solver, const struct path *path, term_t term,
                    struct range *range) {
  if (!reads_one_byte(solver, term))
    return false;
  domain_t domain = path_domain(path, inputs_of(&solver->inputs, term).at->first);
  uint64_t key = (uint64_t)domain << 32 | term;
  const uint64_t *place = map_find(&solver->range_places, key);
  if (place) {
    *range = solver->ranges.at[*place];
    return true;
  }
  if (!compute_range(solver, term, domain, range))
    return false;
  if (solver->ranges.count == MOST_REMEMBERED_RANGES) {
    map_clear(&solver->range_places);
    solver->ranges.count = 0;
  }
  map_put(&solver->range_places, key, solver->ranges.count);
  VECTOR_PUSH(solver->ranges, *range);
  return true;
}
