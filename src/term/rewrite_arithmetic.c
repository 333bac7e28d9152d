// Rewrites of sums, products and quotients. A sum keeps its one constant outermost, where the next
// sum or comparison finds it.
#include "term/rewrite.h"

static bool is_constant_minus(const struct terms *terms, node_t node) {
  return node->op == TERM_SUB && is_constant(first(terms, node));
}

static node_t add_one_way(struct terms *terms, node_t a, node_t b) {
  if (a->op == TERM_SUB && second(terms, a) == b)
    return REWRITE(CANCEL, first(terms, a));
  if (is_constant_minus(terms, a))
    return REWRITE(ADD_TO_DIFFERENCE,
                   make_binary(terms, TERM_SUB, make_binary(terms, TERM_ADD, first(terms, a), b),
                               second(terms, a)));
  if (!has_constant(terms, a, TERM_ADD))
    return NULL;
  if (is_constant(b))
    return REWRITE(GATHER, make_binary(terms, TERM_ADD, first(terms, a),
                                       make_binary(terms, TERM_ADD, second(terms, a), b)));
  return REWRITE(HOIST,
                 make_binary(terms, TERM_ADD, make_binary(terms, TERM_ADD, first(terms, a), b),
                             second(terms, a)));
}

enum { MOST_ADDENDS = 8 };

struct addends {
  unsigned count;
  node_t at[MOST_ADDENDS];
  bool is_negative[MOST_ADDENDS];
};

// Opens sums and differences, outermost first, for as long as there is room.
static void open_sums(const struct terms *terms, struct addends *sum) {
  for (bool has_opened = true; has_opened;) {
    has_opened = false;
    for (unsigned i = 0, count = sum->count; i < count && sum->count < MOST_ADDENDS; i++) {
      node_t node = sum->at[i];
      if (node->op != TERM_ADD && node->op != TERM_SUB)
        continue;
      sum->at[i] = first(terms, node);
      sum->at[sum->count] = second(terms, node);
      sum->is_negative[sum->count++] = sum->is_negative[i] != (node->op == TERM_SUB);
      has_opened = true;
    }
  }
}

// a + b or a - b without the addends that it has with both signs. NULL if there are none.
static node_t cancel_addends(struct terms *terms, node_t a, node_t b, bool subtracts) {
  struct addends sum = {2, {a, b}, {false, subtracts}};
  open_sums(terms, &sum);
  bool has_cancelled = false;
  for (unsigned i = 0; i < sum.count; i++)
    for (unsigned j = 0; sum.is_negative[i] && sum.at[i] && j < sum.count; j++)
      if (sum.at[j] == sum.at[i] && !sum.is_negative[j]) {
        sum.at[i] = sum.at[j] = NULL;
        has_cancelled = true;
      }
  if (!has_cancelled)
    return NULL;
  node_t rest = make_zero(terms, a->width);
  for (unsigned is_negative = 0; is_negative < 2; is_negative++)
    for (unsigned i = 0; i < sum.count; i++)
      if (sum.at[i] && sum.is_negative[i] == is_negative)
        rest = make_binary(terms, is_negative ? TERM_SUB : TERM_ADD, rest, sum.at[i]);
  return REWRITE(CANCEL_ADDENDS, rest);
}

node_t rewrite_add(struct terms *terms, node_t a, node_t b) {
  if (is_zero(b))
    return REWRITE(ADD_ZERO, a);
  node_t result = add_one_way(terms, a, b);
  if (!result)
    result = add_one_way(terms, b, a);
  if (!result && a == b)
    return REWRITE(ADD_SAME, make_with_word(terms, TERM_SHL, a, 1));
  if (!result && !is_constant(b))
    result = cancel_addends(terms, a, b, false);
  return result ? result : rewrite_disjoint(terms, a, b);
}

static node_t cancel(struct terms *terms, node_t a, node_t b) {
  if (a == b)
    return make_zero(terms, a->width);
  if (b->op == TERM_SUB && first(terms, b) == a)
    return second(terms, b);
  node_t rest = other_operand(terms, a, TERM_ADD, b);
  if (rest)
    return rest;
  rest = other_operand(terms, b, TERM_ADD, a);
  return rest ? make_negation(terms, rest) : NULL;
}

node_t rewrite_sub(struct terms *terms, node_t a, node_t b) {
  if (is_constant(b))
    return REWRITE(SUB_CONSTANT, make_binary(terms, TERM_ADD, a, make_negation(terms, b)));
  node_t rest = cancel(terms, a, b);
  if (rest)
    return REWRITE(CANCEL, rest);
  if (has_constant(terms, a, TERM_ADD))
    return REWRITE(HOIST,
                   make_binary(terms, TERM_ADD, make_binary(terms, TERM_SUB, first(terms, a), b),
                               second(terms, a)));
  if (has_constant(terms, b, TERM_ADD))
    return REWRITE(HOIST,
                   make_binary(terms, TERM_SUB, make_binary(terms, TERM_SUB, a, first(terms, b)),
                               second(terms, b)));
  if (is_constant_minus(terms, b))
    return REWRITE(SUB_DIFFERENCE,
                   make_binary(terms, TERM_SUB, make_binary(terms, TERM_ADD, a, second(terms, b)),
                               first(terms, b)));
  return cancel_addends(terms, a, b, true);
}

// The exponent of a constant power of two, or -1.
static int exponent_of(node_t node) {
  if (!is_constant(node))
    return -1;
  uint64_t low = *node_words(node);
  return __builtin_popcountll(low) == 1 && is_pattern(node, low, 0) ? __builtin_ctzll(low) : -1;
}

// The operation on `length` bits, rounded up to whole bytes, and extended. NULL if it is no
// narrower.
static node_t narrowed(struct terms *terms, enum term_op op, node_t a, node_t b,
                       enum term_op extension, unsigned length) {
  unsigned width = (length + 7) / 8 * 8;
  if (width >= a->width)
    return NULL;
  node_t left = make_extract(terms, a, 0, width);
  node_t result = make_binary(terms, op, left, make_extract(terms, b, 0, width));
  return make_convert(terms, extension, result, a->width);
}

static node_t multiply_by_constant(struct terms *terms, node_t a, node_t factor) {
  if (is_zero(factor))
    return REWRITE(MUL_CONSTANT, factor);
  if (exponent_of(factor) >= 0)
    return REWRITE(MUL_CONSTANT, make_with_word(terms, TERM_SHL, a, exponent_of(factor)));
  if (is_all_ones(factor))
    return REWRITE(MUL_CONSTANT, make_negation(terms, a));
  if (has_constant(terms, a, TERM_MUL))
    return REWRITE(GATHER, make_binary(terms, TERM_MUL, first(terms, a),
                                       make_binary(terms, TERM_MUL, second(terms, a), factor)));
  if (!has_constant(terms, a, TERM_ADD))
    return NULL;
  node_t scaled = make_binary(terms, TERM_MUL, first(terms, a), factor);
  return REWRITE(
      MUL_DISTRIBUTE,
      make_binary(terms, TERM_ADD, scaled, make_binary(terms, TERM_MUL, second(terms, a), factor)));
}

node_t rewrite_mul(struct terms *terms, node_t a, node_t b) {
  if (is_constant(b))
    return multiply_by_constant(terms, a, b);
  node_t result =
      narrowed(terms, TERM_MUL, a, b, TERM_ZEXT, unsigned_length(a) + unsigned_length(b));
  if (!result)
    result = narrowed(terms, TERM_MUL, a, b, TERM_SEXT, signed_length(a) + signed_length(b));
  return result ? REWRITE(MUL_NARROW, result) : NULL;
}

static node_t divide_unsigned(struct terms *terms, enum term_op op, node_t a, node_t b) {
  int exponent = exponent_of(b);
  if (exponent >= 0)
    return REWRITE(DIVIDE_POWER, op == TERM_UDIV
                                     ? make_with_word(terms, TERM_LSHR, a, exponent)
                                     : make_with_word(terms, TERM_AND, a, *node_words(b) - 1));
  if (op == TERM_UREM && is_narrow(a) && a->bounds.high < b->bounds.low)
    return REWRITE(REMAINDER_SMALL, a);
  node_t result =
      narrowed(terms, op, a, b, TERM_ZEXT, max_u64(unsigned_length(a), unsigned_length(b)));
  if (result && op == TERM_UDIV) {
    node_t by_zero = make_with_word(terms, TERM_EQ, b, 0);
    result = make_ite(terms, by_zero, make_all_ones(terms, a->width), result);
  }
  return result ? REWRITE(DIVIDE_NARROW, result) : NULL;
}

static node_t divide_signed(struct terms *terms, enum term_op op, node_t a, node_t b) {
  if (is_never_negative(a) && is_never_negative(b))
    return REWRITE(DIVIDE_UNSIGNED,
                   make_binary(terms, op == TERM_SDIV ? TERM_UDIV : TERM_UREM, a, b));
  // An exact division, as in a difference of pointers.
  if (exponent_of(b) >= 0 && is_never_negative(b) && !(~a->bounds.zeros & (b->value - 1)))
    return REWRITE(DIVIDE_POWER, op == TERM_SDIV
                                     ? make_with_word(terms, TERM_ASHR, a, exponent_of(b))
                                     : make_zero(terms, a->width));
  // The least value divided by -1 needs one more bit.
  bool can_grow = op == TERM_SDIV && (!is_constant(b) || is_all_ones(b));
  node_t result =
      narrowed(terms, op, a, b, TERM_SEXT, max_u64(signed_length(a) + can_grow, signed_length(b)));
  return result ? REWRITE(DIVIDE_NARROW, result) : NULL;
}

node_t rewrite_division(struct terms *terms, enum term_op op, node_t a, node_t b) {
  return op == TERM_UDIV || op == TERM_UREM ? divide_unsigned(terms, op, a, b)
                                            : divide_signed(terms, op, a, b);
}
