// A persistent sparse array: a radix tree whose nodes are shared until they are written.
//
// A leaf is NULL, an odd word, or a block that starts with a 32-bit count of references. A tree of
// one leaf has no node, so small objects pay for no indirection. A zeroed tree is empty.
#pragma once
#include "base/alloc.h"
#include "base/map.h"

enum { TREE_BITS = 4, TREE_FANOUT = 1 << TREE_BITS };

struct tree_node {
  uint32_t references;
  uint32_t touched; // a bit for each child that may be there
  void *children[TREE_FANOUT];
};

struct tree {
  void *root;
  unsigned height;
};

// These two are for a node that the tree alone holds.
static inline void **tree_node_child(struct tree_node *node, uint64_t index) {
  node->touched |= 1U << index % TREE_FANOUT;
  return &node->children[index % TREE_FANOUT];
}
static inline void tree_node_clear(struct tree_node *node, uint64_t index) {
  node->touched &= ~(1U << index % TREE_FANOUT);
  node->children[index % TREE_FANOUT] = NULL;
}

static inline bool tree_is_block(const void *leaf) { return leaf && !((uintptr_t)leaf & 1); }

static inline void tree_retain(void *block) {
  if (tree_is_block(block))
    ++*(uint32_t *)block;
}

static inline void *tree_get(const struct tree *tree, uint64_t index) {
  unsigned shift = tree->height * TREE_BITS;
  void *at = index >> shift ? NULL : tree->root;
  while (shift && at) {
    shift -= TREE_BITS;
    at = ((struct tree_node *)at)->children[index >> shift & (TREE_FANOUT - 1)];
  }
  return at;
}

static inline struct tree tree_share(const struct tree *tree) {
  tree_retain(tree->root);
  return *tree;
}

// Where the leaf is kept, in nodes that this tree alone holds. The leaf itself may still be shared.
void **tree_own(struct pool *pool, struct tree *tree, uint64_t index);
// The same for the twig, the lowest node, that has the leaf.
struct tree_node *tree_own_twig(struct pool *pool, struct tree *tree, uint64_t index);
// Frees that twig if it is empty, and each node above it that then is.
void tree_prune(struct pool *pool, struct tree *tree, uint64_t index);
// The first index from this one on that may have a leaf; UINT64_MAX if there is none.
uint64_t tree_next(const struct tree *tree, uint64_t index);
// Calls `destroy` on each leaf that loses its last reference.
void tree_release(struct pool *pool, struct tree tree, void (*destroy)(struct pool *, void *));

struct tree_visitor {
  void (*visit)(void *context, void *leaf, uint64_t index);
  void *context;
  struct map *seen; // if not NULL, a shared node or leaf is visited only the first time
};

// Visits the leaves that are blocks, in order.
void tree_visit(const struct tree *tree, const struct tree_visitor *visitor);

// Calls `agree` on each pair of leaves that are not the same, in order, until it returns false.
typedef bool leaf_comparer(void *context, void *a, void *b, uint64_t index);
bool tree_compare(const struct tree *a, const struct tree *b, leaf_comparer *agree, void *context);

// Whether a block with these references has yet to be noted in `seen`; it is noted now.
static inline bool first_visit(struct map *seen, const void *block, uint32_t references) {
  return references == 1 || !(*map_slot(seen, (uintptr_t)block))++;
}
