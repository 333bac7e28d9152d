// The transfer functions of known bits, unsigned ranges and signed ranges.
#include "term/bounds.h"
#include "term/eval.h"

// The bits from the highest set bit down.
static uint64_t smear(uint64_t bits) { return bits ? UINT64_MAX >> __builtin_clzll(bits) : 0; }

// Raises `*value` to the least one that has these bits. False if there is none.
static inline bool raise_to_fit(uint64_t *value, uint64_t zeros, uint64_t ones, uint64_t mask) {
  uint64_t wrong = (*value & zeros) | (~*value & ones);
  if (!wrong)
    return true;
  uint64_t settable = ~*value & ~zeros & mask & ~(smear(wrong) >> 1);
  uint64_t bit = settable & -settable;
  *value = (*value & -bit) | bit | ones;
  return bit;
}

struct bounds bounds_tighten(struct bounds bounds, unsigned width) {
  uint64_t mask = width_mask(width);
  uint64_t headroom = mask - bounds.high;
  if (bounds_are_empty(bounds) || !raise_to_fit(&bounds.low, bounds.zeros, bounds.ones, mask) ||
      !raise_to_fit(&headroom, bounds.ones, bounds.zeros, mask) || bounds.low > mask - headroom)
    return (struct bounds){mask, mask, 1, 0};
  bounds.high = mask - headroom;
  uint64_t shared = mask & ~smear(bounds.low ^ bounds.high);
  bounds.zeros |= shared & ~bounds.low;
  bounds.ones |= shared & bounds.low;
  return bounds;
}

struct signed_range node_signed_range(const struct term_node *node, struct bounds bounds) {
  unsigned width = node->width;
  uint64_t sign = width_sign(width);
  struct signed_range range = {word_signed(bounds.low, width), word_signed(bounds.high, width)};
  if ((bounds.low ^ bounds.high) & sign)
    range = (struct signed_range){word_signed(bounds.ones | sign, width),
                                  (int64_t)(~bounds.zeros & (sign - 1))};
  int64_t magnitude = node->magnitude;
  if (magnitude != UINT32_MAX) {
    range.low = range.low < -magnitude ? -magnitude : range.low;
    range.high = range.high > magnitude ? magnitude : range.high;
  }
  return range;
}

// The range of a result over the integers, before it is wrapped to a width.
struct exact_range {
  __int128 low, high;
};

static struct exact_range exact_range(enum term_op op, struct signed_range a,
                                      struct signed_range b) {
  if (op == TERM_ADD || op == TERM_SADD_OVERFLOWS)
    return (struct exact_range){(__int128)a.low + b.low, (__int128)a.high + b.high};
  if (op == TERM_SUB || op == TERM_SSUB_OVERFLOWS)
    return (struct exact_range){(__int128)a.low - b.high, (__int128)a.high - b.low};
  __int128 corners[] = {(__int128)a.low * b.low, (__int128)a.low * b.high, (__int128)a.high * b.low,
                        (__int128)a.high * b.high};
  struct exact_range range = {corners[0], corners[0]};
  for (size_t i = 1; i < COUNT_OF(corners); i++) {
    range.low = corners[i] < range.low ? corners[i] : range.low;
    range.high = corners[i] > range.high ? corners[i] : range.high;
  }
  return range;
}

static struct signed_range operand_range(const struct terms *terms, const struct term_node *node,
                                         const struct bounds *operands, unsigned index) {
  return node_signed_range(term_node(terms, node->operands[index]), operands[index]);
}

static struct exact_range result_range(const struct terms *terms, const struct term_node *node,
                                       const struct bounds *operands) {
  return exact_range(node->op, operand_range(terms, node, operands, 0),
                     operand_range(terms, node, operands, 1));
}

// Narrows the range to an interval of integers, unless wrapping to the width splits it.
static struct bounds within(struct bounds bounds, __int128 low, __int128 high, unsigned width) {
  if (low >> width == high >> width) {
    bounds.low = max_u64(bounds.low, (uint64_t)low & width_mask(width));
    bounds.high = min_u64(bounds.high, (uint64_t)high & width_mask(width));
  }
  return bounds;
}

static struct bounds known_bits(uint64_t zeros, uint64_t ones, unsigned width) {
  uint64_t mask = width_mask(width);
  return (struct bounds){zeros & mask, ones & mask, 0, mask};
}

static struct bounds complement(struct bounds a, unsigned width) {
  return (struct bounds){a.ones, a.zeros, width_mask(width) - a.high, width_mask(width) - a.low};
}

// A carry is known where the largest and the smallest sum agree on it.
static struct bounds sum(struct bounds a, struct bounds b, bool carry, unsigned width) {
  uint64_t largest = ~a.zeros + ~b.zeros + carry;
  uint64_t smallest = a.ones + b.ones + carry;
  uint64_t known_carries = ~(largest ^ a.zeros ^ b.zeros) | (smallest ^ a.ones ^ b.ones);
  uint64_t known = (a.zeros | a.ones) & (b.zeros | b.ones) & known_carries;
  return within(known_bits(~smallest & known, smallest & known, width),
                (__int128)a.low + b.low + carry, (__int128)a.high + b.high + carry, width);
}

static uint64_t trailing_ones(uint64_t bits) { return bits & ~(bits + 1); }

static struct bounds product(struct bounds a, struct bounds b, unsigned width) {
  uint64_t known = trailing_ones((a.zeros | a.ones) & (b.zeros | b.ones));
  uint64_t low_zeros = (trailing_ones(a.zeros) + 1) * (trailing_ones(b.zeros) + 1) - 1;
  uint64_t low_bits = a.ones * b.ones;
  struct bounds result = known_bits(low_zeros | (~low_bits & known), low_bits & known, width);
  uint64_t high;
  if (__builtin_mul_overflow(a.high, b.high, &high))
    return result;
  return within(result, (__int128)a.low * b.low, high, width);
}

static struct bounds arithmetic(const struct terms *terms, const struct term_node *node,
                                const struct bounds *operands) {
  unsigned width = node->width;
  struct bounds result = node->op == TERM_MUL ? product(operands[0], operands[1], width)
                         : node->op == TERM_ADD
                             ? sum(operands[0], operands[1], false, width)
                             : sum(operands[0], complement(operands[1], width), true, width);
  struct exact_range range = result_range(terms, node, operands);
  return within(result, range.low, range.high, width);
}

static struct bounds division(enum term_op op, struct bounds a, struct bounds b, unsigned width) {
  struct bounds result = bounds_any(width);
  if ((op == TERM_SDIV || op == TERM_SREM) && ((a.high | b.high) & width_sign(width)))
    return result;
  if (op == TERM_UREM || op == TERM_SREM)
    result.high = b.low ? min_u64(a.high, b.high - 1) : a.high;
  else if (b.low)
    result = (struct bounds){.low = a.low / b.high, .high = a.high / b.low};
  return result;
}

static struct bounds shifted_right(struct bounds a, unsigned amount, unsigned width) {
  return within(known_bits(a.zeros >> amount, a.ones >> amount, width), a.low >> amount,
                a.high >> amount, width);
}

static struct bounds shift(enum term_op op, struct bounds a, struct bounds b, unsigned width) {
  struct bounds result = bounds_any(width);
  unsigned least = (unsigned)min_u64(b.low, width - 1);
  if (op == TERM_SHL) {
    result.zeros = (((trailing_ones(a.zeros) + 1) << least) - 1) & width_mask(width);
    if (b.high < width)
      result = within(result, (__int128)a.low << b.low, (__int128)a.high << b.high, width);
  } else if (op == TERM_LSHR || a.high < width_sign(width)) {
    result.low = b.high < width ? a.low >> b.high : 0;
    result.high = a.high >> least;
  }
  return result;
}

static struct bounds sign_extended(struct bounds a, unsigned from, unsigned width) {
  uint64_t mask = width_mask(width);
  return (struct bounds){word_signed(a.zeros, from) & mask, word_signed(a.ones, from) & mask,
                         word_signed(a.low, from) & mask, word_signed(a.high, from) & mask};
}

static struct bounds truth(bool always, bool never) {
  return always || never ? bounds_exact(1, always) : bounds_any(1);
}

static struct bounds comparison(const struct terms *terms, const struct term_node *node,
                                const struct bounds *operands) {
  struct bounds a = operands[0];
  struct bounds b = operands[1];
  unsigned width = node_operand_width(node);
  if (node->op == TERM_ULT)
    return truth(a.high < b.low, a.low >= b.high);
  if (node->op == TERM_UMUL_OVERFLOWS)
    return truth((unsigned __int128)a.low * b.low >> width,
                 !((unsigned __int128)a.high * b.high >> width));
  struct signed_range left = operand_range(terms, node, operands, 0);
  struct signed_range right = operand_range(terms, node, operands, 1);
  if (node->op == TERM_SLT)
    return truth(left.high < right.low, left.low >= right.high);
  if (node->op == TERM_EQ)
    return truth(false, (a.zeros & b.ones) || (a.ones & b.zeros) || a.high < b.low ||
                            b.high < a.low || left.high < right.low || right.high < left.low);
  struct exact_range range = exact_range(node->op, left, right);
  __int128 limit = width_sign(width);
  return truth(range.low >= limit || range.high < -limit,
               range.low >= -limit && range.high < limit);
}

static struct bounds table(const struct terms *terms, const struct term_node *node,
                           struct bounds index) {
  struct bounds result = term_node(terms, node_table_select(node, index.high))->bounds;
  for (uint64_t i = index.low; i < min_u64(index.high, node_table_count(node)); i++)
    result = bounds_join(result, term_node(terms, node_table_entries(node)[i])->bounds);
  return result;
}

// For operands of at most 64 bits. The result is not yet tight.
static struct bounds transfer(const struct terms *terms, const struct term_node *node,
                              const struct bounds *operands) {
  unsigned width = node->width;
  unsigned from = node_operand_width(node);
  struct bounds a = operands[0];
  struct bounds b = operands[node->arity - 1];
  if (a.low == a.high && b.low == b.high)
    return bounds_exact(width, node_apply(node, a.low, b.low, 0));
  if (term_op_is_float(node->op))
    return bounds_any(width);
  switch (node->op) {
  case TERM_EXTRACT: return shifted_right(a, node_extract_low(node), width);
  case TERM_CONCAT:
    return (struct bounds){a.zeros << (width - from) | b.zeros, a.ones << (width - from) | b.ones,
                           a.low << (width - from) | b.low, a.high << (width - from) | b.high};
  case TERM_ZEXT: a.zeros |= width_mask(width) ^ width_mask(from); return a;
  case TERM_SEXT: return sign_extended(a, from, width);
  case TERM_NOT: return complement(a, width);
  case TERM_AND:
    return (struct bounds){a.zeros | b.zeros, a.ones & b.ones, 0, min_u64(a.high, b.high)};
  case TERM_OR:
    return (struct bounds){a.zeros & b.zeros, a.ones | b.ones, max_u64(a.low, b.low),
                           width_mask(width)};
  case TERM_XOR:
    return known_bits((a.zeros & b.zeros) | (a.ones & b.ones),
                      (a.zeros & b.ones) | (a.ones & b.zeros), width);
  case TERM_ADD:
  case TERM_SUB:
  case TERM_MUL: return arithmetic(terms, node, operands);
  case TERM_UDIV:
  case TERM_SDIV:
  case TERM_UREM:
  case TERM_SREM: return division(node->op, a, b, width);
  case TERM_SHL:
  case TERM_LSHR:
  case TERM_ASHR: return shift(node->op, a, b, width);
  default: return comparison(terms, node, operands);
  }
}

struct bounds bounds_transfer(const struct terms *terms, const struct term_node *node,
                              const struct bounds *operands) {
  switch (node->op) {
  case TERM_CONSTANT: return bounds_exact(node->width, node->value);
  case TERM_INPUT: return bounds_any(node->width);
  case TERM_TABLE: return table(terms, node, operands[0]);
  case TERM_ITE:
    if (operands[0].low == operands[0].high)
      return operands[operands[0].low ? 1 : 2];
    return bounds_join(operands[1], operands[2]);
  default:
    if (term_node(terms, node->operands[0])->width > 64)
      return bounds_any(node->width);
    return bounds_tighten(transfer(terms, node, operands), node->width);
  }
}

static uint32_t range_magnitude(__int128 low, __int128 high) {
  __int128 magnitude = -low > high ? -low : high;
  return magnitude < UINT32_MAX ? (uint32_t)magnitude : UINT32_MAX;
}

static uint32_t own_magnitude(const struct terms *terms, term_t term) {
  const struct term_node *node = term_node(terms, term);
  if (node->width > 64)
    return UINT32_MAX;
  struct signed_range range = node_signed_range(node, node->bounds);
  return range_magnitude(range.low, range.high);
}

// Wrapping never takes a value further from zero, so the exact result's magnitude always holds.
uint32_t node_magnitude(const struct terms *terms, const struct term_node *node) {
  const term_t *operands = node->operands;
  if (node->bounds.high < width_sign(node->width))
    return UINT32_MAX; // the bounds say more
  switch (node->op) {
  case TERM_ADD:
  case TERM_SUB:
  case TERM_MUL: {
    struct bounds bounds[] = {term_node(terms, operands[0])->bounds,
                              term_node(terms, operands[1])->bounds};
    struct exact_range range = result_range(terms, node, bounds);
    return range_magnitude(range.low, range.high);
  }
  case TERM_SEXT:
  case TERM_ASHR:
  case TERM_SDIV: return max_u64(own_magnitude(terms, operands[0]), 1);
  case TERM_SREM: {
    uint32_t dividend = own_magnitude(terms, operands[0]);
    bool can_be_zero = !term_node(terms, operands[1])->bounds.low;
    return can_be_zero ? dividend : min_u64(dividend, own_magnitude(terms, operands[1]));
  }
  case TERM_CONCAT: {
    __int128 high = own_magnitude(terms, operands[0]);
    return range_magnitude(0, (high + 1) << (node->width - node_operand_width(node)));
  }
  case TERM_EXTRACT: return node_extract_low(node) ? UINT32_MAX : own_magnitude(terms, operands[0]);
  case TERM_ITE:
    return max_u64(own_magnitude(terms, operands[1]), own_magnitude(terms, operands[2]));
  default: return UINT32_MAX;
  }
}
