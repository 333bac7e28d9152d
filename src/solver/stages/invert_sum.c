// The inverse of a long sum. One pass down the tape finds how much each input byte weighs in it,
// and the bytes then take up the difference, the heaviest first, as one would make change.
#include "solver/path.h"
#include "solver/stages/invert.h"

#include <string.h>

struct addend {
  uint64_t size; // of its weight
  uint32_t place;
  bool is_negative;
};

// Extensions and truncations are passed as if nothing wrapped.
static void pass_weight(const struct tape *tape, const struct step *step, uint64_t weight,
                        uint64_t *weights) {
  const struct term_node *node = step_node(tape, step);
  const struct step *right = &tape->steps.at[step->operands[1]];
  uint64_t factors[2] = {0};
  switch (step->op) {
  case TERM_ADD: factors[0] = factors[1] = 1; break;
  case TERM_SUB: factors[0] = 1, factors[1] = UINT64_MAX; break;
  case TERM_MUL: factors[0] = right->value; break;
  case TERM_NOT: factors[0] = UINT64_MAX; break;
  case TERM_ZEXT:
  case TERM_SEXT: factors[0] = 1; break;
  case TERM_EXTRACT: factors[0] = !node_extract_low(node); break;
  case TERM_CONCAT:
    factors[0] = (uint64_t)1 << (node->width - node_operand_width(node)), factors[1] = 1;
    break;
  default: break;
  }
  for (unsigned i = 0; i < 2; i++)
    weights[step->operands[i]] += weight * factors[i];
}

static int heaviest_first(const void *left, const void *right) {
  const struct addend *a = left, *b = right;
  if (a->size != b->size)
    return a->size < b->size ? 1 : -1;
  return a->place < b->place ? 1 : -1;
}

// Moves the byte by at most `most` in one direction, within its domain, and returns how far.
static uint64_t shift_byte(struct solver *solver, struct step *input, bool is_signed, bool falls,
                           uint64_t most) {
  uint32_t index = node_input_index(step_node(&solver->tape, input));
  const struct domain *domain = domain_at(&solver->domains, path_domain(solver->query.path, index));
  uint64_t rank = input->value ^ (is_signed ? 0x80 : 0);
  uint64_t distance = min_u64(most, falls ? rank : UINT8_MAX - rank);
  while (!byte_set_has(&domain->set, (uint8_t)(input->value + (falls ? -distance : distance))))
    distance--;
  input->value = (uint8_t)(input->value + (falls ? -distance : distance));
  return distance;
}

bool invert_sum(struct solver *solver, uint32_t place, uint64_t wanted, bool is_bold,
                uint32_t tag) {
  struct tape *tape = &solver->tape;
  struct step *steps = tape->steps.at;
  unsigned width = step_node(tape, &steps[place])->width;
  VECTOR_RESERVE(solver->step_words, 2 * (size_t)place + 2);
  uint64_t *weights = solver->step_words.at, *is_signed = weights + place + 1;
  memset(weights, 0, (2 * (size_t)place + 2) * sizeof *weights);
  weights[place] = 1;
  VECTOR(struct addend) addends = {0};
  for (uint32_t at = place; at; at--) {
    int64_t weight = word_signed(weights[at], width);
    if (!weight)
      continue;
    if (steps[at].op == TERM_INPUT)
      VECTOR_PUSH(addends, (struct addend){weight < 0 ? -(uint64_t)weight : (uint64_t)weight, at,
                                           weight < 0});
    is_signed[steps[at].operands[0]] |=
        steps[at].op == TERM_SEXT || (steps[at].op == TERM_CONCAT && is_signed[at]);
    pass_weight(tape, &steps[at], weights[at], weights);
  }
  bool is_long = addends.count >= LONG_SUM;
  if (!is_long)
    addends.count = 0;
  else
    qsort(addends.at, addends.count, sizeof *addends.at, heaviest_first);
  // From the least sum, every byte can move the right way; from the nearest, few need to.
  uint64_t gap = wanted - steps[place].value;
  VECTOR_EACH (addend, addends)
    if (is_bold && !(addend->size >> width / 2))
      gap += addend->size * shift_byte(solver, &steps[addend->place], is_signed[addend->place],
                                       !addend->is_negative, UINT8_MAX);
  bool falls = !is_bold && word_signed(gap, width) < 0;
  gap = (falls ? -gap : gap) & width_mask(width);
  VECTOR_EACH (addend, addends) {
    uint64_t distance = shift_byte(solver, &steps[addend->place], is_signed[addend->place],
                                   falls != addend->is_negative, gap / addend->size);
    gap -= addend->size * distance;
    if (distance || is_bold)
      steps[addend->place].tag = tag;
  }
  VECTOR_FREE(addends);
  return is_long;
}
