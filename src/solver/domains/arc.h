// Arcs: ranges of words that may wrap around. One arc can say what any signed or unsigned
// comparison with a constant says, "not equal" included, and it stays exact when a constant is
// added.
#pragma once
#include "term/node.h"

// The values first, first + 1, ..., first + span, modulo the width. It is never empty.
struct arc {
  uint64_t first, span;
};

static inline struct arc arc_any(unsigned width) { return (struct arc){0, width_mask(width)}; }

static inline struct arc arc_between(uint64_t first, uint64_t last, unsigned width) {
  return (struct arc){first & width_mask(width), (last - first) & width_mask(width)};
}

static inline uint64_t arc_last(struct arc arc, unsigned width) {
  return (arc.first + arc.span) & width_mask(width);
}

static inline bool arc_has(struct arc arc, uint64_t value, unsigned width) {
  return ((value - arc.first) & width_mask(width)) <= arc.span;
}

static inline bool arc_within(struct arc part, struct arc whole, unsigned width) {
  return whole.span == width_mask(width) ||
         (part.span <= whole.span &&
          ((part.first - whole.first) & width_mask(width)) <= whole.span - part.span);
}

static inline bool arcs_overlap(struct arc a, struct arc b, unsigned width) {
  return arc_has(a, b.first, width) || arc_has(b, a.first, width);
}

// Whether it passes from the greatest value to the least.
static inline bool arc_wraps(struct arc arc, unsigned width) {
  return arc.span > width_mask(width) - arc.first;
}
static inline bool arc_wraps_signed(struct arc arc, unsigned width) {
  return arc_wraps((struct arc){arc.first ^ width_sign(width), arc.span}, width);
}

// The values in both of two arcs that overlap. If those are two pieces, the result is false and
// `both` is the shorter arc.
bool arc_meet(struct arc a, struct arc b, unsigned width, struct arc *both);

// The statement that a term of at most 64 bits lies in an arc.
struct claim {
  term_t subject;
  struct arc arc;
};

// An equivalent claim about the innermost term that it can reach, through comparisons with
// constants, negation, extension, and adding a constant.
struct claim claim_peel(const struct terms *terms, struct claim claim);

static inline struct claim claim_of_condition(const struct terms *terms, term_t condition) {
  return claim_peel(terms, (struct claim){condition, {1, 0}});
}

// Appends at most two conditions that together say the same as the claim.
void claim_conditions(struct terms *terms, struct claim claim, u32_vector *conditions);
