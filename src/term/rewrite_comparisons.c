// Rewrites of comparisons and overflow tests. They move towards one narrow term against a constant,
// which is what the solver's cheap stages understand.
#include "term/rewrite.h"

// The inverse of an odd number, modulo 2 to the 64. Each step doubles the correct bits.
static uint64_t inverse(uint64_t odd) {
  uint64_t result = odd;
  for (unsigned correct = 3; correct < 64; correct *= 2)
    result *= 2 - odd * result;
  return result;
}

// Undoes the operation on the left by applying its inverse to the constant.
static node_t invert(struct terms *terms, node_t a, node_t constant) {
  if (a->op == TERM_NOT)
    return make_binary(terms, TERM_EQ, first(terms, a), make_not(terms, constant));
  if (a->op == TERM_SUB && is_constant(first(terms, a)))
    return make_binary(terms, TERM_EQ, second(terms, a),
                       make_binary(terms, TERM_SUB, first(terms, a), constant));
  if (has_constant(terms, a, TERM_ADD) || has_constant(terms, a, TERM_XOR))
    return make_binary(
        terms, TERM_EQ, first(terms, a),
        make_binary(terms, a->op == TERM_ADD ? TERM_SUB : TERM_XOR, constant, second(terms, a)));
  if (has_constant(terms, a, TERM_MUL) && is_narrow(a) && second(terms, a)->value % 2)
    return make_with_word(terms, TERM_EQ, first(terms, a),
                          constant->value * inverse(second(terms, a)->value));
  return NULL;
}

static node_t equal_to_constant(struct terms *terms, node_t a, node_t constant) {
  node_t result = invert(terms, a, constant);
  if (result)
    return REWRITE(EQ_INVERT, result);
  if ((a->op == TERM_SUB || a->op == TERM_XOR) && is_zero(constant))
    return REWRITE(EQ_DIFFERENCE, make_binary(terms, TERM_EQ, first(terms, a), second(terms, a)));
  return NULL;
}

static node_t equal_sums(struct terms *terms, node_t a, node_t b) {
  node_t rest = other_operand(terms, a, TERM_ADD, b);
  if (!rest)
    rest = other_operand(terms, b, TERM_ADD, a);
  if (rest)
    return REWRITE(EQ_CANCEL, make_with_word(terms, TERM_EQ, rest, 0));
  if (!has_constant(terms, a, TERM_ADD) || !has_constant(terms, b, TERM_ADD))
    return NULL;
  return REWRITE(EQ_CANCEL, make_binary(terms, TERM_EQ, first(terms, b),
                                        make_binary(terms, TERM_SUB, a, second(terms, b))));
}

static node_t compare_extension(struct terms *terms, enum term_op op, node_t a, node_t constant) {
  node_t inner = first(terms, a);
  node_t low = make_extract(terms, constant, 0, inner->width);
  if (make_convert(terms, a->op, low, a->width) == constant)
    return make_binary(terms, op == TERM_SLT && a->op == TERM_ZEXT ? TERM_ULT : op, inner, low);
  if (op == TERM_ULT && a->op == TERM_SEXT) // the constant is between the two signs
    return make_not(terms, make_with_word(terms, TERM_SLT, inner, 0));
  // Every value of the extension compares as zero does.
  return make_binary(terms, op, make_zero(terms, a->width), constant);
}

// The bit at which a constant at either end of a concatenation meets the rest, or 0.
static unsigned constant_split(const struct terms *terms, node_t node) {
  if (node->op != TERM_CONCAT)
    return 0;
  if (is_constant(first(terms, node)))
    return second(terms, node)->width;
  while (node->op == TERM_CONCAT)
    node = second(terms, node);
  return is_constant(node) ? node->width : 0;
}

static node_t compare_concat(struct terms *terms, enum term_op op, node_t a, unsigned split,
                             node_t constant) {
  node_t high = make_extract(terms, a, split, a->width - split);
  node_t low = make_extract(terms, a, 0, split);
  if (!is_constant(high) && !is_constant(low)) // the fuel ran out
    return NULL;
  node_t upper = make_extract(terms, constant, low->width, high->width);
  node_t lower = make_extract(terms, constant, 0, low->width);
  enum term_op low_op = op == TERM_EQ ? TERM_EQ : TERM_ULT;
  if (is_constant(high))
    return high == upper ? make_binary(terms, low_op, low, lower)
                         : make_binary(terms, op, high, upper);
  bool low_holds = is_one(make_binary(terms, low_op, low, lower));
  if (op == TERM_EQ)
    return low_holds ? make_binary(terms, op, high, upper) : make_truth(terms, false);
  return low_holds ? make_not(terms, make_binary(terms, op, upper, high))
                   : make_binary(terms, op, high, upper);
}

// x + offset < limit, when all sums wrap alike.
static node_t less_offset(struct terms *terms, enum term_op op, node_t a, node_t limit) {
  node_t x = first(terms, a);
  unsigned width = a->width;
  // Flipping the sign bit turns the signed order into the unsigned one.
  uint64_t bias = op == TERM_SLT ? width_sign(width) : 0;
  struct signed_range range = node_signed_range(x, x->bounds);
  uint64_t offset = second(terms, a)->value;
  uint64_t low = ((bias ? (uint64_t)range.low : x->bounds.low) + offset + bias) & width_mask(width);
  uint64_t high =
      ((bias ? (uint64_t)range.high : x->bounds.high) + offset + bias) & width_mask(width);
  uint64_t biased = limit->value ^ bias;
  if (low > high)
    return NULL;
  if (biased <= low || biased > high)
    return REWRITE(LESS_OFFSET, make_truth(terms, biased > high));
  return REWRITE(LESS_OFFSET, make_with_word(terms, op, x, limit->value - offset));
}

static node_t less_than_word(struct terms *terms, enum term_op op, node_t a, node_t limit) {
  if (op == TERM_ULT && limit->value == a->bounds.low + 1)
    return REWRITE(LESS_EDGE, make_with_word(terms, TERM_EQ, a, a->bounds.low));
  if (op == TERM_ULT && limit->value == a->bounds.high)
    return REWRITE(LESS_EDGE, make_not(terms, make_binary(terms, TERM_EQ, a, limit)));
  return has_constant(terms, a, TERM_ADD) ? less_offset(terms, op, a, limit) : NULL;
}

static node_t compare_with_constant(struct terms *terms, enum term_op op, node_t a,
                                    node_t constant) {
  if (is_extension(a))
    return REWRITE(COMPARE_EXTENSION, compare_extension(terms, op, a, constant));
  unsigned split = constant_split(terms, a);
  if (split)
    return REWRITE(COMPARE_CONCAT, compare_concat(terms, op, a, split, constant));
  if (a->op == TERM_ITE && (is_constant(second(terms, a)) || is_constant(third(terms, a)))) {
    node_t then = make_binary(terms, op, second(terms, a), constant);
    node_t otherwise = make_binary(terms, op, third(terms, a), constant);
    return REWRITE(COMPARE_ITE, make_ite(terms, first(terms, a), then, otherwise));
  }
  if (op == TERM_EQ)
    return equal_to_constant(terms, a, constant);
  return is_narrow(a) ? less_than_word(terms, op, a, constant) : NULL;
}

static node_t flip(struct terms *terms, enum term_op op, node_t constant, node_t b) {
  node_t next = make_with_word(terms, TERM_ADD, constant, 1);
  if (is_zero(make_binary(terms, op, constant, next)))
    return make_truth(terms, false);
  return make_not(terms, make_binary(terms, op, b, next));
}

static node_t compare_alike(struct terms *terms, enum term_op op, node_t a, node_t b) {
  enum term_op unsigned_op = op == TERM_SLT ? TERM_ULT : op;
  if (is_extension(a)) {
    unsigned width = max_u64(node_operand_width(a), node_operand_width(b));
    node_t left = make_convert(terms, a->op, first(terms, a), width);
    node_t right = make_convert(terms, a->op, first(terms, b), width);
    return REWRITE(COMPARE_EXTENSIONS,
                   make_binary(terms, a->op == TERM_ZEXT ? unsigned_op : op, left, right));
  }
  if (a->op == TERM_CONCAT && first(terms, a) == first(terms, b))
    return REWRITE(COMPARE_CONCATS,
                   make_binary(terms, unsigned_op, second(terms, a), second(terms, b)));
  if (a->op == TERM_CONCAT && second(terms, a) == second(terms, b))
    return REWRITE(COMPARE_CONCATS, make_binary(terms, op, first(terms, a), first(terms, b)));
  return NULL;
}

node_t rewrite_comparison(struct terms *terms, enum term_op op, node_t a, node_t b) {
  if (a == b)
    return REWRITE(COMPARE_SAME, make_truth(terms, op == TERM_EQ));
  if (op == TERM_EQ && a->width == 1)
    return REWRITE(EQ_BOOLEAN, make_binary(terms, TERM_XOR, a, make_not(terms, b)));
  if (op == TERM_SLT && is_never_negative(a) && is_never_negative(b))
    return REWRITE(LESS_UNSIGNED, make_binary(terms, TERM_ULT, a, b));
  if (is_constant(a))
    return REWRITE(LESS_FLIP, flip(terms, op, a, b));
  if (is_constant(b))
    return compare_with_constant(terms, op, a, b);
  node_t result = a->op == b->op ? compare_alike(terms, op, a, b) : NULL;
  return result || op != TERM_EQ ? result : equal_sums(terms, a, b);
}

// Whether the signed value is outside a range, which may reach beyond what the width holds.
static node_t is_outside(struct terms *terms, node_t value, __int128 low, __int128 high) {
  __int128 limit = width_sign(value->width);
  node_t below = low <= -limit ? make_truth(terms, false)
                               : make_with_word(terms, TERM_SLT, value, (uint64_t)low);
  node_t above =
      high >= limit - 1
          ? make_truth(terms, false)
          : make_not(terms, make_with_word(terms, TERM_SLT, value, (uint64_t)(high + 1)));
  return make_binary(terms, TERM_OR, below, above);
}

// A factor of zero never comes here, since bounds decide it.
static node_t overflows_with_word(struct terms *terms, enum term_op op, node_t a, uint64_t word) {
  __int128 constant = word_signed(word, a->width);
  __int128 greatest = width_sign(a->width) - 1;
  __int128 least = -greatest - 1;
  switch (op) {
  case TERM_SADD_OVERFLOWS: return is_outside(terms, a, least - constant, greatest - constant);
  case TERM_SSUB_OVERFLOWS: return is_outside(terms, a, least + constant, greatest + constant);
  case TERM_SMUL_OVERFLOWS:
    return constant > 0 ? is_outside(terms, a, least / constant, greatest / constant)
                        : is_outside(terms, a, greatest / constant, least / constant);
  default:
    return make_binary(terms, TERM_ULT, make_constant(terms, a->width, width_mask(a->width) / word),
                       a);
  }
}

node_t rewrite_overflow(struct terms *terms, enum term_op op, node_t a, node_t b) {
  if (op == TERM_SSUB_OVERFLOWS && a == b)
    return REWRITE(COMPARE_SAME, make_truth(terms, false));
  return is_word(b) ? REWRITE(OVERFLOW_CONSTANT, overflows_with_word(terms, op, a, b->value))
                    : NULL;
}
