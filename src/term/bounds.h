// Known bits and unsigned ranges: how they combine, and how each operation carries them.
#pragma once
#include "term/node.h"

static inline struct bounds bounds_any(unsigned width) {
  return (struct bounds){.high = width_mask(width)};
}

static inline struct bounds bounds_exact(unsigned width, uint64_t value) {
  return (struct bounds){~value & width_mask(width), value, value, value};
}

static inline bool bounds_contain(struct bounds bounds, uint64_t value) {
  return !(value & bounds.zeros) && !(~value & bounds.ones) && bounds.low <= value &&
         value <= bounds.high;
}

// True only if no value fits.
static inline bool bounds_are_empty(struct bounds bounds) {
  return bounds.low > bounds.high || (bounds.zeros & bounds.ones);
}

// What holds of a value that fits either.
static inline struct bounds bounds_join(struct bounds a, struct bounds b) {
  return (struct bounds){a.zeros & b.zeros, a.ones & b.ones, min_u64(a.low, b.low),
                         max_u64(a.high, b.high)};
}

// Lets the bits narrow the range, and the range fix more bits. If one value fits, low equals high.
struct bounds bounds_tighten(struct bounds bounds, unsigned width);

// What holds of a value that fits both. It may be empty.
static inline struct bounds bounds_meet(struct bounds a, struct bounds b, unsigned width) {
  return bounds_tighten((struct bounds){a.zeros | b.zeros, a.ones | b.ones, max_u64(a.low, b.low),
                                        min_u64(a.high, b.high)},
                        width);
}

// The bounds of a node of at most 64 bits, given bounds of its operands that are not empty. Those
// of operands wider than 64 bits are not read. For a TABLE, operands[0] is the index's, and entries
// keep their own. The result is not met with the node's own bounds, which may know more.
struct bounds bounds_transfer(const struct terms *terms, const struct term_node *node,
                              const struct bounds *operands);

struct signed_range {
  int64_t low, high;
};

// The signed values that a node of at most 64 bits can have within `bounds`.
struct signed_range node_signed_range(const struct term_node *node, struct bounds bounds);
// The `magnitude` of a new node of at most 64 bits, once it has its bounds.
uint32_t node_magnitude(const struct terms *terms, const struct term_node *node);
