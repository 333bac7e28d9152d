// Rewrites of extracts, concatenations, extensions and shifts.
//
// A store splits a value into bytes and a load joins them again, and the result should be the value
// itself. So an extract enters an operation only if the byte above stays a plain extract: that byte
// names the whole value, and joining asks whether its neighbour is the matching extract.
#include "term/rewrite.h"

static node_t extract_concat(struct terms *terms, node_t operand, unsigned low, unsigned width) {
  node_t part = operand;
  while (part->op == TERM_CONCAT) {
    unsigned split = second(terms, part)->width;
    if (low + width <= split) {
      part = second(terms, part);
    } else if (low >= split) {
      part = first(terms, part);
      low -= split;
    } else {
      node_t upper = make_extract(terms, first(terms, part), 0, low + width - split);
      node_t lower = make_extract(terms, second(terms, part), low, split - low);
      return REWRITE(EXTRACT_ACROSS, make_concat(terms, upper, lower));
    }
  }
  return REWRITE(EXTRACT_PART, make_extract(terms, part, low, width));
}

static node_t extract_extension(struct terms *terms, node_t operand, unsigned low, unsigned width) {
  node_t inner = first(terms, operand);
  if (low < inner->width) {
    node_t kept = make_extract(terms, inner, low, min_u64(width, inner->width - low));
    return REWRITE(EXTRACT_EXTENSION, make_convert(terms, operand->op, kept, width));
  }
  if (operand->op == TERM_ZEXT)
    return REWRITE(EXTRACT_EXTENSION, make_zero(terms, width));
  return width == 1 ? REWRITE(EXTRACT_SIGN, make_extract(terms, inner, inner->width - 1, 1)) : NULL;
}

// Whether these bits of the node are known. The bits must exist.
static bool are_known(node_t node, unsigned low, unsigned width) {
  return is_narrow(node) && !(~(node->bounds.zeros | node->bounds.ones) >> low & width_mask(width));
}

// Whether an extract of the node takes no more nodes than it does.
static bool shrinks(node_t node) { return is_constant(node) || is_extension(node); }

static node_t extract_both(struct terms *terms, node_t operand, unsigned low, unsigned width) {
  node_t a = make_extract(terms, first(terms, operand), low, width);
  return make_binary(terms, operand->op, a,
                     make_extract(terms, second(terms, operand), low, width));
}

static node_t extract_operation(struct terms *terms, node_t operand, unsigned low, unsigned width) {
  if (width > 1 && (low || are_known(operand, width, min_u64(8, operand->width - width))))
    return NULL;
  switch (operand->op) {
  case TERM_NOT:
    return REWRITE(EXTRACT_NOT,
                   make_not(terms, make_extract(terms, first(terms, operand), low, width)));
  case TERM_AND:
  case TERM_OR:
  case TERM_XOR:
    if (!shrinks(first(terms, operand)) && !shrinks(second(terms, operand)))
      return NULL;
    return REWRITE(EXTRACT_BITWISE, extract_both(terms, operand, low, width));
  case TERM_ADD:
  case TERM_SUB:
  case TERM_MUL:
    if (low || !shrinks(first(terms, operand)) || !shrinks(second(terms, operand)))
      return NULL;
    return REWRITE(EXTRACT_ARITHMETIC, extract_both(terms, operand, low, width));
  case TERM_ITE: {
    if (!shrinks(second(terms, operand)) || !shrinks(third(terms, operand)))
      return NULL;
    node_t then = make_extract(terms, second(terms, operand), low, width);
    node_t otherwise = make_extract(terms, third(terms, operand), low, width);
    return REWRITE(EXTRACT_ITE, make_ite(terms, first(terms, operand), then, otherwise));
  }
  default: return NULL;
  }
}

node_t rewrite_extract(struct terms *terms, node_t operand, unsigned low, unsigned width) {
  if (operand->op == TERM_EXTRACT)
    return REWRITE(EXTRACT_EXTRACT, make_extract(terms, first(terms, operand),
                                                 node_extract_low(operand) + low, width));
  if (operand->op == TERM_CONCAT)
    return extract_concat(terms, operand, low, width);
  if (is_extension(operand))
    return extract_extension(terms, operand, low, width);
  return extract_operation(terms, operand, low, width);
}

// The two as one extract or constant, or NULL.
static node_t fuse(struct terms *terms, node_t high, node_t low) {
  unsigned width = high->width + low->width;
  if (is_constant(high) && is_constant(low))
    return REWRITE(CONCAT_CONSTANTS, make_concat(terms, high, low));
  if (high->op == TERM_EXTRACT && node_extract_low(high) >= low->width) {
    node_t whole = first(terms, high);
    unsigned start = node_extract_low(high) - low->width;
    if (make_extract(terms, whole, start, low->width) == low)
      return REWRITE(CONCAT_ADJACENT, make_extract(terms, whole, start, width));
  }
  if (is_word(high) && low->op == TERM_EXTRACT) {
    node_t whole = first(terms, low);
    unsigned start = node_extract_low(low);
    if (start + width <= whole->width && are_known(whole, start + low->width, high->width) &&
        make_extract(terms, whole, start + low->width, high->width) == high)
      return REWRITE(CONCAT_KNOWN, make_extract(terms, whole, start, width));
  }
  return NULL;
}

node_t rewrite_concat(struct terms *terms, node_t high, node_t low) {
  unsigned width = high->width + low->width;
  if (is_zero(high))
    return REWRITE(CONCAT_ZERO, make_convert(terms, TERM_ZEXT, low, width));
  if (is_extension(high))
    return REWRITE(
        CONCAT_EXTENSION,
        make_convert(terms, high->op, make_concat(terms, first(terms, high), low), width));
  if (high->op == TERM_CONCAT)
    return REWRITE(CONCAT_ASSOCIATE, make_concat(terms, first(terms, high),
                                                 make_concat(terms, second(terms, high), low)));
  node_t fused = fuse(terms, high, low);
  if (fused)
    return fused;
  if (low->op == TERM_CONCAT && (fused = fuse(terms, high, first(terms, low))))
    return REWRITE(CONCAT_INNER, make_concat(terms, fused, second(terms, low)));
  if (low->op == TERM_ZEXT && is_constant(high)) {
    fused = fuse(terms, high, make_zero(terms, low->width - node_operand_width(low)));
    return REWRITE(CONCAT_INNER, make_concat(terms, fused, first(terms, low)));
  }
  return NULL;
}

// An extension of an extract that dropped only what the extension puts back.
static node_t restore(struct terms *terms, enum term_op op, node_t operand, unsigned width) {
  node_t whole = first(terms, operand);
  unsigned start = node_extract_low(operand);
  unsigned end = start + operand->width;
  unsigned regained = min_u64(whole->width, start + width) - end;
  if (!regained || !is_narrow(whole))
    return NULL;
  if (op == TERM_ZEXT && !(~whole->bounds.zeros >> end & width_mask(regained)))
    return REWRITE(ZEXT_RESTORE,
                   make_convert(terms, op,
                                make_extract(terms, whole, start, operand->width + regained),
                                width));
  if (op == TERM_SEXT && !start && width >= whole->width && signed_length(whole) <= end)
    return REWRITE(SEXT_RESTORE, make_convert(terms, op, whole, width));
  return NULL;
}

node_t rewrite_extension(struct terms *terms, enum term_op op, node_t operand, unsigned width) {
  if (operand->op == op)
    return REWRITE(EXTEND_TWICE, make_convert(terms, op, first(terms, operand), width));
  if (op == TERM_SEXT && is_never_negative(operand))
    return REWRITE(EXTEND_POSITIVE, make_convert(terms, TERM_ZEXT, operand, width));
  return operand->op == TERM_EXTRACT ? restore(terms, op, operand, width) : NULL;
}

static node_t shift_by(struct terms *terms, enum term_op op, node_t value, unsigned amount) {
  unsigned width = value->width;
  if (op == TERM_ASHR && amount == width)
    amount--;
  if (!amount)
    return value;
  if (amount == width)
    return make_zero(terms, width);
  if (op == TERM_SHL)
    return make_concat(terms, make_extract(terms, value, 0, width - amount),
                       make_zero(terms, amount));
  return make_convert(terms, op == TERM_ASHR ? TERM_SEXT : TERM_ZEXT,
                      make_extract(terms, value, amount, width - amount), width);
}

node_t rewrite_shift(struct terms *terms, enum term_op op, node_t value, node_t amount) {
  if (!is_constant(amount))
    return NULL;
  uint64_t low = *node_words(amount);
  unsigned bits = is_pattern(amount, low, 0) ? min_u64(low, value->width) : value->width;
  return REWRITE(SHIFT_CONSTANT, shift_by(terms, op, value, bits));
}
