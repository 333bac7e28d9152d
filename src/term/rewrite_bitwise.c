// Rewrites of AND, OR and XOR, which also serve for Booleans.
#include "term/rewrite.h"

static node_t mask_to_slice(struct terms *terms, node_t value, uint64_t mask) {
  unsigned low = (unsigned)__builtin_ctzll(mask);
  unsigned width = bit_length(mask) - low;
  if (mask >> low != width_mask(width))
    return NULL;
  node_t slice = make_extract(terms, value, low, width);
  if (low)
    slice = make_concat(terms, slice, make_zero(terms, low));
  return REWRITE(AND_MASK, make_convert(terms, TERM_ZEXT, slice, value->width));
}

static node_t with_constant(struct terms *terms, enum term_op op, node_t a, node_t constant) {
  if (is_zero(constant))
    return REWRITE(BITWISE_CONSTANT, op == TERM_AND ? constant : a);
  if (is_all_ones(constant))
    return REWRITE(BITWISE_CONSTANT, op == TERM_XOR  ? make_not(terms, a)
                                     : op == TERM_OR ? constant
                                                     : a);
  if (has_constant(terms, a, op))
    return REWRITE(GATHER, make_binary(terms, op, first(terms, a),
                                       make_binary(terms, op, second(terms, a), constant)));
  return op == TERM_AND && is_narrow(a) ? mask_to_slice(terms, a, constant->value) : NULL;
}

// Whether `b` can change no bit of `a`.
static bool leaves_unchanged(enum term_op op, node_t a, node_t b) {
  if (op == TERM_XOR || !is_narrow(a))
    return false;
  uint64_t safe =
      op == TERM_AND ? a->bounds.zeros | b->bounds.ones : a->bounds.ones | b->bounds.zeros;
  return safe == width_mask(a->width);
}

// The rules that are tried with the operands in both orders.
static node_t one_way(struct terms *terms, enum term_op op, node_t a, node_t b) {
  if (b->op == TERM_NOT && first(terms, b) == a)
    return REWRITE(BITWISE_OPPOSITE,
                   op == TERM_AND ? make_zero(terms, a->width) : make_all_ones(terms, a->width));
  if (leaves_unchanged(op, a, b))
    return REWRITE(BITWISE_KNOWN, a);
  node_t rest = other_operand(terms, b, op, a);
  if (rest)
    return REWRITE(BITWISE_ABSORB, op == TERM_XOR ? rest : b);
  if (op != TERM_XOR && other_operand(terms, b, op == TERM_AND ? TERM_OR : TERM_AND, a))
    return REWRITE(BITWISE_ABSORB, a);
  if (op == TERM_XOR && a->op == TERM_NOT)
    return REWRITE(XOR_NOT, make_not(terms, make_binary(terms, op, first(terms, a), b)));
  return NULL;
}

static node_t narrow(struct terms *terms, enum term_op op, node_t a, node_t b) {
  if (!is_extension(a))
    return NULL;
  unsigned width = node_operand_width(a);
  if (b->op == a->op) {
    width = max_u64(width, node_operand_width(b));
  } else {
    bool fits = a->op == TERM_ZEXT ? op == TERM_AND || unsigned_length(b) <= width
                                   : signed_length(b) <= width;
    if (!is_constant(b) || !fits)
      return NULL;
  }
  node_t left = make_extract(terms, a, 0, width);
  node_t result = make_binary(terms, op, left, make_extract(terms, b, 0, width));
  return REWRITE(BITWISE_NARROW, make_convert(terms, a->op, result, a->width));
}

static node_t stack_on(struct terms *terms, node_t high, node_t low) {
  node_t shifted = is_extension(high) ? first(terms, high) : high;
  if (shifted->op != TERM_CONCAT || !is_narrow(high))
    return NULL;
  unsigned split = (unsigned)__builtin_ctzll(~high->bounds.zeros);
  if (!split || unsigned_length(low) > split)
    return NULL;
  node_t upper = make_extract(terms, high, split, high->width - split);
  return REWRITE(DISJOINT, make_concat(terms, upper, make_extract(terms, low, 0, split)));
}

node_t rewrite_disjoint(struct terms *terms, node_t a, node_t b) {
  if (is_constant(b))
    return NULL;
  node_t result = stack_on(terms, a, b);
  return result ? result : stack_on(terms, b, a);
}

node_t rewrite_bitwise(struct terms *terms, enum term_op op, node_t a, node_t b) {
  if (a == b)
    return REWRITE(BITWISE_SAME, op == TERM_XOR ? make_zero(terms, a->width) : a);
  node_t result = is_constant(b) ? with_constant(terms, op, a, b) : NULL;
  if (!result)
    result = one_way(terms, op, a, b);
  if (!result)
    result = one_way(terms, op, b, a);
  if (!result && op != TERM_AND)
    result = rewrite_disjoint(terms, a, b);
  return result ? result : narrow(terms, op, a, b);
}
