// Operations on values of any width, held as words with the least significant first.
#pragma once
#include "term/node.h"

enum { WIDE_MAX_WORDS = TERM_MAX_WIDTH / 64 };

// Writes the node's value to `result`, which overlaps no operand. `right` is read only if the node
// has two operands. Not for CONSTANT, INPUT, ITE or TABLE.
void wide_apply(const struct terms *terms, const struct term_node *node, const uint64_t *left,
                const uint64_t *right, uint64_t *result);

// Clears the bits of the last word that are above the width.
static inline void wide_trim(uint64_t *words, unsigned width) {
  if (width % 64)
    words[width / 64] &= width_mask(width % 64);
}
