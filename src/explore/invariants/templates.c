// Proposes conditions of one or two variables. Of two that say the same, the earlier is printed.
#include "explore/invariants/inference.h"

enum { MOST_LITERALS = 8, MOST_SEARCHED_OBSERVATIONS = 300 };

typedef VECTOR(int64_t) number_vector;

static bool contains(const number_vector *numbers, int64_t number) {
  VECTOR_EACH (known, *numbers)
    if (*known == number)
      return true;
  return false;
}

static void add_number(number_vector *numbers, int64_t number) {
  if (!contains(numbers, number))
    VECTOR_PUSH(*numbers, number);
}

// The function's own constants, with their neighbours and their negations.
static number_vector find_numbers(const struct inference *inference) {
  const struct program *program = inference->request->program;
  number_vector literals = {0}, numbers = {0};
  add_number(&literals, 0);
  for (uint32_t i = inference->function->entry; i < inference->function->end; i++) {
    const struct instruction *at = &program->code.at[i];
    if (at->op > OP_SLE && (at->op < OP_BRANCH_EQ || at->op > OP_BRANCH_SLT))
      continue;
    for (unsigned side = 0; side < 2 && at->width <= 64; side++) {
      operand which = side ? at->b : at->a;
      if (!operand_is_constant(which) || literals.count > MOST_LITERALS)
        continue;
      struct value value = program->constants.at[operand_index(which)];
      int64_t number = word_signed(value.bits, at->width);
      if (!value.tag && number > INT64_MIN + 1 && number < INT64_MAX)
        add_number(&literals, number);
    }
  }
  VECTOR_EACH (literal, literals)
    for (int64_t step = -1; step <= 1; step++) {
      add_number(&numbers, *literal + step);
      add_number(&numbers, -(*literal + step));
    }
  VECTOR_FREE(literals);
  return numbers;
}

static struct condition *propose(struct point *point, enum relation relation, unsigned left,
                                 unsigned right, uint64_t constant) {
  variable_set variables = (variable_set)1 << left | (variable_set)(right != NO_VARIABLE) << right;
  VECTOR_PUSH(point->conditions,
              (struct condition){relation, (uint8_t)left, (uint8_t)right,
                                 constant & width_mask(8 * point->probes.at[left].size),
                                 .variables = variables, .holds = true});
  return &VECTOR_LAST(point->conditions);
}

// Whether C compares them as the numbers that they are, and the comparison means something.
static bool are_comparable(const struct point *point, unsigned left, unsigned right) {
  const struct probe *a = &point->probes.at[left], *b = &point->probes.at[right];
  if (!point_knows(point, left) || !point_knows(point, right) ||
      (a->kind == 'p') != (b->kind == 'p'))
    return false;
  const struct probe *without_sign = probe_is_signed(a) ? b : a;
  return probe_is_signed(a) == probe_is_signed(b) || without_sign->size < sizeof(int32_t) ||
         without_sign->size < max_u64(a->size, b->size);
}

static void propose_constant(struct inference *inference, struct point *point, unsigned index) {
  if (point->probes.at[index].kind == 'p') {
    propose(point, IS_EQUAL, index, NO_VARIABLE, 0);
    propose(point, IS_UNEQUAL, index, NO_VARIABLE, 0);
    return;
  }
  VECTOR_EACH (observation, point->observations)
    if (observation->values[index]) {
      propose(
          point, IS_EQUAL, index, NO_VARIABLE,
          path_evaluate(inference->prover.solver, observation->path, observation->values[index]));
      return;
    }
}

// The greatest value of the variable with those bits flipped, as far as the solver can tell.
static uint64_t find_greatest(struct inference *inference, const struct point *point,
                              unsigned index, uint64_t flips) {
  uint64_t top = width_mask(8 * point->probes.at[index].size), best = 0;
  VECTOR_EACH (observation, point->observations) {
    if (!observation->values[index])
      continue;
    term_t key = term_with(inference->terms, TERM_XOR, observation->values[index], flips);
    best = max_u64(best, path_evaluate(inference->prover.solver, observation->path, key));
    for (uint64_t high = top, tried = best + 1; best < high; tried = high - (high - best) / 2) {
      enum answer answer =
          solver_extend(inference->prover.solver, observation->path,
                        term_within(inference->terms, key, tried, top), EFFORT_MODEST, NULL);
      if (answer == ANSWER_UNKNOWN)
        return top ^ flips;
      if (answer == ANSWER_FEASIBLE)
        best = tried;
      else
        high = tried - 1;
    }
  }
  return best ^ flips;
}

static void propose_ranges(struct inference *inference, struct point *point, unsigned index,
                           const number_vector *numbers) {
  const struct probe *probe = &point->probes.at[index];
  unsigned width = 8 * probe->size;
  uint64_t sign = probe_is_signed(probe) ? width_sign(width) : 0;
  if (inference->is_complete && !inference->request->has_sized_input &&
      point->observations.count <= MOST_SEARCHED_OBSERVATIONS) {
    uint64_t least = find_greatest(inference, point, index, sign ^ width_mask(width));
    propose(point, IS_AT_LEAST, index, NO_VARIABLE, least);
    propose(point, IS_AT_MOST, index, NO_VARIABLE, find_greatest(inference, point, index, sign));
  }
  for (enum relation relation = IS_AT_LEAST; relation <= IS_AT_MOST; relation++)
    VECTOR_EACH (number, *numbers) {
      uint64_t bits = (uint64_t)*number & width_mask(width);
      if (sign ? word_signed(bits, width) == *number : *number >= 0 && bits == (uint64_t)*number)
        propose(point, relation, index, NO_VARIABLE, bits)->needs_proof = llabs(*number) > 1;
    }
}

static void propose_holes(struct point *point, unsigned index, const number_vector *numbers) {
  VECTOR_EACH (number, *numbers)
    if (!*number || (!point->loop && has_variable(point->inputs, index)))
      propose(point, IS_UNEQUAL, index, NO_VARIABLE, (uint64_t)*number)->needs_proof = *number != 0;
}

static void propose_pairs(struct point *point, bool wants_equal) {
  for (unsigned later = 0; later < point->probes.count; later++)
    for (unsigned earlier = 0; earlier < later; earlier++) {
      if (!are_comparable(point, earlier, later))
        continue;
      if (wants_equal) {
        propose(point, IS_EQUAL, later, earlier, 0);
      } else if (point_has_number(point, later)) {
        propose(point, IS_LESS, later, earlier, 0);
        propose(point, IS_LESS, earlier, later, 0);
        propose(point, IS_AT_MOST, later, earlier, 0);
        propose(point, IS_AT_LEAST, later, earlier, 0);
      }
    }
}

void templates_propose(struct inference *inference, struct point *point) {
  number_vector numbers = find_numbers(inference);
  for (unsigned i = 0; i < point->probes.count; i++)
    if (point_knows(point, i))
      propose_constant(inference, point, i);
  propose_pairs(point, true);
  linear_propose(inference, point);
  for (unsigned i = 0; i < point->probes.count; i++)
    if (point_has_number(point, i))
      propose_ranges(inference, point, i, &numbers);
  propose_pairs(point, false);
  for (unsigned i = 0; i < point->probes.count; i++)
    if (point_has_number(point, i))
      propose_holes(point, i, &numbers);
  VECTOR_FREE(numbers);
}
