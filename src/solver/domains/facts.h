// A persistent table of what a path implies about terms. It is a search tree on the bits of each
// handle's hash; nodes are shared by counting references, and changed in place when not shared.
#pragma once
#include "base/map.h"
#include "solver/domains/arc.h"

enum { FACT_FAN_BITS = 2, FACT_FAN = 1 << FACT_FAN_BITS };

struct fact {
  uint32_t references, mark;
  term_t term;
  bool is_constraint; // the arc is one of the path's constraints, not just implied by them
  struct fact *children[FACT_FAN];
  struct arc arc;
  uint64_t zeros, ones;
};

// A permutation of the handles, so that the tree is at most 16 deep.
static inline uint32_t fact_route(term_t term) { return term * 0x9E3779B1U; }

static inline const struct fact *facts_find(const struct fact *fact, term_t term) {
  for (uint32_t route = fact_route(term); fact && fact->term != term; route <<= FACT_FAN_BITS)
    fact = fact->children[route >> (32 - FACT_FAN_BITS)];
  return fact;
}

// The term's fact, which this table alone now owns. A new one says nothing.
struct fact *facts_edit(struct pool *pool, struct fact **root, term_t term, unsigned width);
void facts_release(struct pool *pool, struct fact *root);
// Marks the terms of facts that do not yet carry `mark`.
void facts_mark(struct terms *terms, struct fact *root, uint32_t mark);
