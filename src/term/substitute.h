// Terms with some of their parts replaced.
#pragma once
#include "base/map.h"
#include "term/node.h"

// A zeroed one replaces nothing.
struct substitution {
  struct terms *terms;
  struct map results; // from a term to what it becomes; the caller puts the replacements in
  u32_vector stack, children;
};

term_t term_substitute(struct substitution *substitution, term_t term);
void substitution_free(struct substitution *substitution);
// The node's operation on other children, which have the widths of its own. It has some.
term_t term_like(struct terms *terms, const struct term_node *node, const term_t *children);
