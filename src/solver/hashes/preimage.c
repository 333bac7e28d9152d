#include "solver/hashes/preimage.h"

#include "solver/path.h"

enum { MOST_WANTED_BITS = 14, SPARE_BITS = 3, MOST_STEPS = 256 };

static unsigned count_bits(const struct terms *terms, const struct wanted_bits *wanted,
                           size_t count) {
  unsigned bits = 0;
  for (size_t i = 0; i < count; i++) {
    struct bounds bounds = term_bounds(terms, wanted[i].term);
    bits += (unsigned)__builtin_popcountll(wanted[i].mask & ~(bounds.zeros | bounds.ones));
  }
  return bits;
}

// A byte outside its domain becomes the next value inside it.
static uint64_t set_key(struct solver *solver, struct interval key, uint64_t bytes) {
  struct tape *tape = &solver->byte_tape;
  VECTOR_EACH (place, tape->inputs) {
    struct step *step = &tape->steps.at[*place];
    uint32_t input = node_input_index(step_node(tape, step));
    unsigned shift = 8 * (input - key.first), drawn = (uint8_t)(bytes >> shift);
    const struct domain *domain =
        domain_at(&solver->domains, path_domain(solver->query.path, input));
    step->value =
        drawn > domain->high ? domain->low + drawn % (domain->high - domain->low + 1U) : drawn;
    step->value = byte_set_next(&domain->set, (unsigned)step->value);
    bytes ^= (step->value ^ drawn) << shift;
  }
  return bytes;
}

bool preimage_find(struct solver *solver, const struct wanted_bits *wanted, size_t count,
                   struct interval key, uint64_t *bytes) {
  struct tape *tape = &solver->byte_tape;
  unsigned bits = count_bits(solver->terms, wanted, count);
  if (bits > MOST_WANTED_BITS)
    return false;
  tape_clear(tape);
  for (size_t i = 0; i < count; i++)
    if (!tape_add(tape, wanted[i].term, MOST_STEPS))
      return false;
  struct random random = {*bytes};
  for (uint32_t tries = 0; tries < 1U << (bits + SPARE_BITS); tries++) {
    uint64_t candidate = set_key(solver, key, tries ? random_next(&random) : *bytes), wrong = 0;
    tape_run(tape);
    solver->counters->work += tape->steps.count;
    for (size_t i = 0; i < count; i++)
      wrong |= (tape->steps.at[tape_place(tape, wanted[i].term)].value ^ wanted[i].value) &
               wanted[i].mask;
    if (!wrong) {
      *bytes = candidate;
      return true;
    }
  }
  return false;
}
