#include "solver/joint/fixed_bits.h"

#include "solver/path.h"

// The map's keys are inputs plus 1. A value has the bits that are 0, and then those that are 1.
enum { ONES_SHIFT = 8, IS_SEEN = 1 << 16 };

bool fixed_bits_update(struct map *fixed, struct solver *solver) {
  bool still_hold = true;
  VECTOR_EACH (bytes, solver->query.bytes)
    BLOCK_EACH (input, *bytes) {
      const struct domain *domain =
          domain_at(&solver->domains, path_domain(solver->query.path, input));
      uint64_t here = IS_SEEN | (uint64_t)domain->ones << ONES_SHIFT | domain->zeros;
      uint64_t *always = map_slot(fixed, (uint64_t)input + 1);
      // A byte with one value has others on other paths, unless it is the top of a small number.
      if (!*always)
        *always = domain->size == 1 && domain->low ? IS_SEEN : here;
      still_hold &= !(*always & ~here);
      *always &= here;
    }
  return still_hold;
}

void fixed_bits_blast(const struct map *fixed, struct blaster *blaster, term_t input,
                      literal (*variable)(void *context, unsigned bit), void *context) {
  uint64_t bits = map_get(fixed, (uint64_t)node_input_index(term_node(blaster->terms, input)) + 1);
  map_put(&blaster->places, input, blaster->bits.count);
  for (unsigned bit = 0; bit < 8; bit++, bits >>= 1) {
    bool is_zero = bits & 1, is_one = bits >> ONES_SHIFT & 1;
    VECTOR_PUSH(blaster->bits, is_zero  ? LITERAL_FALSE
                               : is_one ? LITERAL_TRUE
                                        : variable(context, bit));
  }
}

struct walk {
  const struct slots *visited;
  const struct blaster *blaster;
};

static bool needs_no_visit(void *context, term_t term) {
  const struct walk *walk = context;
  return slots_have(walk->visited, term) || blasted(walk->blaster, term);
}

bool list_fresh_terms(struct solver *solver, const struct blaster *blaster, size_t most,
                      u32_vector *fresh) {
  struct walk walk = {&solver->visited, blaster};
  u32_vector *stack = &solver->schedule;
  slots_reset(&solver->visited);
  fresh->count = stack->count = 0;
  VECTOR_EACH (condition, solver->query.conditions)
    VECTOR_PUSH(*stack, *condition);
  for (term_t term; (term = term_walk_next(solver->terms, stack, needs_no_visit, &walk));) {
    if (term_op_is_float(term_node(solver->terms, term)->op) || fresh->count == most)
      return false;
    slots_add(&solver->visited, term);
    VECTOR_PUSH(*fresh, term);
  }
  return true;
}
