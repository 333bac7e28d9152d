// The top of the execution tree. Each state is at a leaf. A leaf that may not grow any more stands
// for all that happens below it, so the tree stays small however many paths there are.
#pragma once
#include "base/vector.h"

#include <stdbool.h>

struct tree_counts {
  uint64_t paths, waiting, tests, findings;
  uint32_t test, finding_test; // the first of each, or 0
};

// A child comes after its parent, and the root is node 0.
struct fork_tree_node {
  uint32_t parent, depth;
  uint32_t children; // the first of two, or 0
  uint32_t location; // of the fork, in the user's code
  struct tree_counts counts;
};

typedef VECTOR(struct fork_tree_node) fork_tree;

// Once half of the nodes are used, the rest are kept for those near the root. A rebuilt state is
// at the root, which may have grown already.
static inline bool fork_tree_may_grow(const fork_tree *tree, uint32_t leaf) {
  enum { SURE_DEPTH = 11, FREE_NODES = 2 << SURE_DEPTH };
  return (tree->count < FREE_NODES || tree->at[leaf].depth < SURE_DEPTH) &&
         !tree->at[leaf].children;
}

// Returns the first of the leaf's new children.
static inline uint32_t fork_tree_grow(fork_tree *tree, uint32_t leaf, uint32_t location) {
  struct fork_tree_node child = {.parent = leaf, .depth = tree->at[leaf].depth + 1};
  tree->at[leaf].children = (uint32_t)tree->count;
  tree->at[leaf].location = location;
  VECTOR_PUSH(*tree, child);
  VECTOR_PUSH(*tree, child);
  return tree->at[leaf].children;
}
