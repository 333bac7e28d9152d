#include "exec/memory/tree.h"

static struct tree_node *new_node(struct pool *pool) {
  struct tree_node *node = pool_take(pool, sizeof *node);
  *node = (struct tree_node){.references = 1};
  return node;
}

static struct tree_node *own_node(struct pool *pool, struct tree_node *node) {
  if (!node)
    return new_node(pool);
  if (node->references == 1)
    return node;
  struct tree_node *copy = pool_take(pool, sizeof *copy);
  node->references--;
  copy->references = 1;
  copy->touched = node->touched;
  for (unsigned i = 0; i < TREE_FANOUT; i++)
    tree_retain(copy->children[i] = node->children[i]);
  return copy;
}

// The place of the node or the leaf at that height.
static inline void **own_down_to(struct pool *pool, struct tree *tree, uint64_t index,
                                 unsigned height) {
  for (; index >> (tree->height * TREE_BITS) || tree->height < height; tree->height++)
    if (tree->root) {
      struct tree_node *above = new_node(pool);
      above->children[0] = tree->root;
      above->touched = 1;
      tree->root = above;
    }
  void **at = &tree->root;
  for (unsigned shift = tree->height * TREE_BITS; shift > height * TREE_BITS;) {
    struct tree_node *node = own_node(pool, *at);
    *at = node;
    shift -= TREE_BITS;
    at = tree_node_child(node, index >> shift);
  }
  return at;
}

void **tree_own(struct pool *pool, struct tree *tree, uint64_t index) {
  return own_down_to(pool, tree, index, 0);
}

struct tree_node *tree_own_twig(struct pool *pool, struct tree *tree, uint64_t index) {
  void **at = own_down_to(pool, tree, index, 1);
  return *at = own_node(pool, *at);
}

// Returns whether the node has gone.
static bool prune(struct pool *pool, struct tree_node *node, unsigned height, uint64_t index) {
  unsigned child = index >> (height - 1) * TREE_BITS & (TREE_FANOUT - 1);
  if (height > 1 && prune(pool, node->children[child], height - 1, index))
    tree_node_clear(node, child);
  if (node->touched)
    return false;
  pool_give(pool, node, sizeof *node);
  return true;
}

void tree_prune(struct pool *pool, struct tree *tree, uint64_t index) {
  if (prune(pool, tree->root, tree->height, index))
    tree->root = NULL;
}

uint64_t tree_next(const struct tree *tree, uint64_t index) {
  while (tree->root && !(index >> (tree->height * TREE_BITS))) {
    unsigned shift = tree->height * TREE_BITS;
    const void *at = tree->root;
    while (shift && at) {
      shift -= TREE_BITS;
      at = ((const struct tree_node *)at)->children[index >> shift & (TREE_FANOUT - 1)];
    }
    if (at)
      return index;
    index = ((index >> shift) + 1) << shift;
  }
  return UINT64_MAX;
}

static void release_last(struct pool *pool, void *block, unsigned height,
                         void (*destroy)(struct pool *, void *)) {
  if (!height) {
    destroy(pool, block);
    return;
  }
  struct tree_node *node = block;
  for (unsigned i = 0; i < TREE_FANOUT; i++)
    if (tree_is_block(node->children[i]) && !--*(uint32_t *)node->children[i])
      release_last(pool, node->children[i], height - 1, destroy);
  pool_give(pool, node, sizeof *node);
}

void tree_release(struct pool *pool, struct tree tree, void (*destroy)(struct pool *, void *)) {
  if (tree_is_block(tree.root) && !--*(uint32_t *)tree.root)
    release_last(pool, tree.root, tree.height, destroy);
}

static void visit(void *block, unsigned height, uint64_t index,
                  const struct tree_visitor *visitor) {
  if (!tree_is_block(block) ||
      (visitor->seen && !first_visit(visitor->seen, block, *(uint32_t *)block)))
    return;
  if (!height) {
    visitor->visit(visitor->context, block, index);
    return;
  }
  for (unsigned i = 0; i < TREE_FANOUT; i++)
    visit(((struct tree_node *)block)->children[i], height - 1, index << TREE_BITS | i, visitor);
}

void tree_visit(const struct tree *tree, const struct tree_visitor *visitor) {
  visit(tree->root, tree->height, 0, visitor);
}

// A tree that is lower than `height` is the first child of each node that it lacks.
static struct tree subtree(struct tree tree, unsigned height, unsigned child) {
  if (tree.height < height)
    return child ? (struct tree){0} : tree;
  return (struct tree){tree.root ? ((struct tree_node *)tree.root)->children[child] : NULL,
                       height - 1};
}

static bool compare(struct tree a, struct tree b, unsigned height, uint64_t index,
                    leaf_comparer *agree, void *context) {
  if (a.root == b.root && (!a.root || a.height == b.height))
    return true;
  if (!height)
    return agree(context, a.root, b.root, index);
  for (unsigned i = 0; i < TREE_FANOUT; i++)
    if (!compare(subtree(a, height, i), subtree(b, height, i), height - 1, index << TREE_BITS | i,
                 agree, context))
      return false;
  return true;
}

bool tree_compare(const struct tree *a, const struct tree *b, leaf_comparer *agree, void *context) {
  return compare(*a, *b, (unsigned)max_u64(a->height, b->height), 0, agree, context);
}
