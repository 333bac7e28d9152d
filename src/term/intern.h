// The store of nodes. Private to this layer.
#pragma once
#include "term/node.h"
#include "term/rules.h"

enum {
  // One public constructor tries the rules on at most this many nodes. That bounds its time and its
  // stack, and the number of nodes that it makes.
  REWRITE_FUEL = 96,
  // So many nodes can always be added without moving the others.
  NODE_SLACK = 32 * REWRITE_FUEL,
  RECENT_BITS = 12,
  SMALL_CONSTANTS = 256,
};

typedef const struct term_node *node_t;

struct terms {
  struct term_nodes nodes; // first, for the inline functions of node.h
  size_t node_room;
  size_t count;
  size_t outside_bytes;              // of tables' children and wide constants' words
  term_t first_free;                 // the next one is its first operand
  VECTOR(struct term_tally) tallies; // by maker
  unsigned fuel;
  struct slot {
    uint32_t hash;
    term_t term;
  } *slots; // open addressing, at most half full
  size_t slot_mask;
  u32_vector stack;
  uint64_t hits[RULE_COUNT];
  // Sibling paths build the same terms, so most calls are answered here. A sweep empties both.
  term_t small_constants[4][SMALL_CONSTANTS]; // of 8, 16, 32 and 64 bits
  struct recent {
    uint32_t shape, first, second;
    term_t result;
  } recent[1 << RECENT_BITS];
};

static inline term_t handle_of(const struct terms *terms, node_t node) {
  return (term_t)(node - terms->nodes.at);
}

// The node that equals `draft`, which is complete but for its hash, maker and magnitude. A table's
// children and a wide constant's words are copied. No node moves.
node_t intern(struct terms *terms, node_t draft);
node_t make_constant(struct terms *terms, unsigned width, uint64_t value);
node_t make_wide_constant(struct terms *terms, unsigned width, const uint64_t *words);

// Ends a public constructor: this is the only place where nodes move.
static inline term_t publish(struct terms *terms, node_t node) {
  term_t term = handle_of(terms, node);
  size_t wanted = (size_t)terms->nodes.limit + NODE_SLACK;
  if (UNLIKELY(wanted > terms->node_room))
    terms->nodes.at = vector_grow(terms->nodes.at, &terms->node_room, wanted, sizeof *node);
  return term;
}
