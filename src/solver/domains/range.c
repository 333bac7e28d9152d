// How operations carry ranges. Bounds follow the term layer's rules; this file adds the arcs.
#include "solver/domains/range.h"

typedef __int128 wide_int;

struct exact_range {
  wide_int low, high;
};

void range_narrow(struct range *range, struct arc arc, unsigned width) {
  arc_meet(range->arc, arc, width, &range->arc);
  struct arc straight = range_of_bounds(range->bounds).arc, both;
  if (arc_meet(straight, range->arc, width, &both) && both.span < straight.span &&
      !arc_wraps(both, width)) {
    range->bounds.low = both.first;
    range->bounds.high = arc_last(both, width);
    range->bounds = bounds_tighten(range->bounds, width);
    straight = range_of_bounds(range->bounds).arc;
  }
  if (straight.span <= range->arc.span)
    range->arc = straight;
}

struct signed_range range_signed(const struct term_node *node, const struct range *range) {
  struct signed_range result = node_signed_range(node, range->bounds);
  if (arc_wraps_signed(range->arc, node->width))
    return result;
  int64_t low = word_signed(range->arc.first, node->width);
  int64_t high = word_signed(arc_last(range->arc, node->width), node->width);
  return (struct signed_range){low > result.low ? low : result.low,
                               high < result.high ? high : result.high};
}

static struct exact_range hull(struct exact_range range, wide_int value) {
  return (struct exact_range){value < range.low ? value : range.low,
                              value > range.high ? value : range.high};
}

static struct exact_range product(struct signed_range a, struct signed_range b) {
  struct exact_range range = {(wide_int)a.low * b.low, (wide_int)a.low * b.low};
  range = hull(range, (wide_int)a.low * b.high);
  range = hull(range, (wide_int)a.high * b.low);
  return hull(range, (wide_int)a.high * b.high);
}

static struct arc arc_of_exact(struct exact_range range, unsigned width) {
  if ((unsigned __int128)range.high - (unsigned __int128)range.low >= width_mask(width))
    return arc_any(width);
  return arc_between((uint64_t)range.low, (uint64_t)range.high, width);
}

static struct arc verdict(bool always, bool never) {
  return (struct arc){always, !always && !never};
}

static struct arc overflows(struct exact_range range, unsigned width) {
  wide_int limit = width_sign(width);
  return verdict(range.low >= limit || range.high < -limit,
                 range.low >= -limit && range.high < limit);
}

static struct arc signed_transfer(const struct term_node *node, struct signed_range a,
                                  struct signed_range b) {
  unsigned width = node->width, from = node_operand_width(node);
  switch (node->op) {
  case TERM_SLT: return verdict(a.high < b.low, a.low >= b.high);
  case TERM_SADD_OVERFLOWS:
    return overflows((struct exact_range){(wide_int)a.low + b.low, (wide_int)a.high + b.high},
                     from);
  case TERM_SSUB_OVERFLOWS:
    return overflows((struct exact_range){(wide_int)a.low - b.high, (wide_int)a.high - b.low},
                     from);
  case TERM_SMUL_OVERFLOWS: return overflows(product(a, b), from);
  case TERM_MUL: return arc_of_exact(product(a, b), width);
  case TERM_ITE:
    return arc_of_exact(hull(hull((struct exact_range){a.low, a.high}, b.low), b.high), width);
  case TERM_SDIV:
    if (b.low <= 0)
      return arc_any(width);
    return arc_between((uint64_t)(a.low / (a.low < 0 ? b.low : b.high)),
                       (uint64_t)(a.high / (a.high < 0 ? b.high : b.low)), width);
  default: // TERM_SREM
    if (b.low <= 0)
      return arc_any(width);
    return arc_between(a.low < 0 ? (uint64_t)(1 - b.high) : 0,
                       a.high > 0 ? (uint64_t)(b.high - 1) : 0, width);
  }
}

static struct arc arc_sum(uint64_t first, struct arc a, struct arc b, unsigned width) {
  if (a.span >= width_mask(width) - b.span)
    return arc_any(width);
  return (struct arc){first & width_mask(width), a.span + b.span};
}

static struct arc arc_transfer(const struct terms *terms, const struct term_node *node,
                               const struct range *const operands[3]) {
  unsigned width = node->width, first = node->op == TERM_ITE;
  const struct range *a = operands[first], *b = operands[first + 1];
  switch (node->op) {
  case TERM_ADD: return arc_sum(a->arc.first + b->arc.first, a->arc, b->arc, width);
  case TERM_SUB: return arc_sum(a->arc.first - arc_last(b->arc, width), a->arc, b->arc, width);
  case TERM_NOT: return (struct arc){~arc_last(a->arc, width) & width_mask(width), a->arc.span};
  case TERM_EQ: return verdict(false, !arcs_overlap(a->arc, b->arc, node_operand_width(node)));
  case TERM_EXTRACT:
    if (node_extract_low(node) || a->arc.span >= width_mask(width))
      return arc_any(width);
    return (struct arc){a->arc.first & width_mask(width), a->arc.span};
  case TERM_SEXT: {
    struct signed_range range = range_signed(term_node(terms, node->operands[0]), a);
    return arc_between((uint64_t)range.low, (uint64_t)range.high, width);
  }
  case TERM_SLT:
  case TERM_SADD_OVERFLOWS:
  case TERM_SSUB_OVERFLOWS:
  case TERM_SMUL_OVERFLOWS:
  case TERM_MUL:
  case TERM_ITE:
  case TERM_SDIV:
  case TERM_SREM:
    return signed_transfer(node, range_signed(term_node(terms, node->operands[first]), a),
                           range_signed(term_node(terms, node->operands[first + 1]), b));
  default: return arc_any(width);
  }
}

struct range range_transfer(const struct terms *terms, const struct term_node *node,
                            const struct range *const operands[3]) {
  struct bounds bounds[3] = {operands[0]->bounds, operands[1]->bounds, operands[2]->bounds};
  struct range range =
      range_of_bounds(bounds_meet(bounds_transfer(terms, node, bounds), node->bounds, node->width));
  struct arc arc = arc_transfer(terms, node, operands);
  if (arc.span != width_mask(node->width))
    range_narrow(&range, arc, node->width);
  return range;
}
