// What a path shows of a value: its bounds, and an arc, which adds signed and wrapping ranges.
#pragma once
#include "solver/domains/arc.h"
#include "term/bounds.h"

struct range {
  struct bounds bounds;
  struct arc arc;
};

static inline struct range range_of_bounds(struct bounds bounds) {
  return (struct range){bounds, {bounds.low, bounds.high - bounds.low}};
}

static inline bool range_is_exact(const struct range *range) {
  return range->bounds.low == range->bounds.high;
}

// Narrows the range to an arc that is known to hold the value too.
void range_narrow(struct range *range, struct arc arc, unsigned width);

struct signed_range range_signed(const struct term_node *node, const struct range *range);

// The range of a node from those of its operands, all of at most 64 bits. A table has its index's.
// Those that the node does not have may be any range.
struct range range_transfer(const struct terms *terms, const struct term_node *node,
                            const struct range *const operands[3]);
