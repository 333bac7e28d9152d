// Random-path search: tosses a coin at each fork on the way down the tree of forks. That favours
// states with few forks behind them, and keeps a loop that forks a lot from starving the rest.
#include "explore/search/searcher.h"

// A leaf has a state; any other node has two children.
struct fork_node {
  struct fork_node *parent, *children[2];
  struct state *state;
};

struct random_path {
  struct searcher searcher;
  struct fork_node *root;
};

static struct fork_node *new_leaf(struct pool *pool, struct fork_node *parent,
                                  struct state *state) {
  struct fork_node *leaf = pool_take(pool, sizeof *leaf);
  *leaf = (struct fork_node){.parent = parent, .state = state};
  links_of(state)->node = leaf;
  return leaf;
}

static struct state *tree_pick(struct searcher *searcher) {
  const struct fork_node *node = ((struct random_path *)searcher)->root;
  for (uint64_t coins = 0, tossed = 0; !node->state; coins >>= 1) {
    if (tossed++ % 64 == 0)
      coins = random_next(&searcher->context->random);
    node = node->children[coins & 1];
  }
  return node->state;
}

static void tree_add(struct searcher *searcher, struct state *parent, struct state *state) {
  struct pool *pool = searcher->context->pool;
  struct random_path *tree = (struct random_path *)searcher;
  if (searcher->context->states.count == 1) {
    tree->root = new_leaf(pool, NULL, state);
    return;
  }
  parent = parent ? parent : tree_pick(searcher);
  struct fork_node *node = links_of(parent)->node;
  node->state = NULL;
  node->children[0] = new_leaf(pool, node, parent);
  node->children[1] = new_leaf(pool, node, state);
}

static void tree_remove(struct searcher *searcher, struct state *state) {
  struct fork_node *leaf = links_of(state)->node, *parent = leaf->parent;
  if (parent) {
    struct fork_node *sibling = parent->children[parent->children[0] == leaf],
                     *above = parent->parent;
    sibling->parent = above;
    if (above)
      above->children[above->children[1] == parent] = sibling;
    else
      ((struct random_path *)searcher)->root = sibling;
    pool_give(searcher->context->pool, parent, sizeof *parent);
  }
  pool_give(searcher->context->pool, leaf, sizeof *leaf);
}

struct searcher *random_path_new(void) {
  struct random_path *tree = xcalloc(1, sizeof *tree);
  tree->searcher = (struct searcher){.add = tree_add, .remove = tree_remove, .pick = tree_pick};
  return &tree->searcher;
}
