#include "explore/search/site_tree.h"

// Calls that are deeper than MOST_DEPTH are listed side by side, since each turn walks the tree.
enum { DRAWS = 2, MOST_DEPTH = 48 };

// A leaf has states, and any other node has children. Only those that are not empty are listed.
struct site_node {
  struct site_node *parent;
  uint32_t position; // among its parent's children
  uint32_t depth;
  uint64_t cost; // of the turns that began here
  VECTOR(struct site_node *) children;
  state_vector states;
};

static bool is_empty(const struct site_node *node) {
  return !node->children.count && !node->states.count;
}

// Site 0 is the call path's own node.
static uint64_t key_of(uint32_t call_path, uint32_t site) {
  return (uint64_t)call_path << 32 | site;
}

static struct site_node *new_node(struct site_tree *tree, uint64_t key, struct site_node *parent) {
  struct site_node *node = xcalloc(1, sizeof *node);
  *node = (struct site_node){.parent = parent, .depth = parent ? parent->depth + 1 : 0};
  map_put(&tree->nodes, key, (uintptr_t)node);
  return node;
}

// NULL for the empty call path.
static struct site_node *node_of_calls(struct site_tree *tree, uint32_t call_path) {
  struct site_node *node = NULL;
  u32_vector missing = {0};
  while (call_path && !(node = (struct site_node *)map_get(&tree->nodes, key_of(call_path, 0)))) {
    VECTOR_PUSH(missing, call_path);
    call_path = exec_caller_path(tree->context->exec, call_path);
  }
  while (missing.count)
    node = new_node(tree, key_of(VECTOR_POP(missing), 0),
                    node && node->depth > MOST_DEPTH ? node->parent : node);
  VECTOR_FREE(missing);
  return node;
}

static struct site_node *leaf_for(struct site_tree *tree, const struct state *state) {
  uint32_t call_path = state_thread(state)->frame->call_path;
  uint64_t key = key_of(call_path, state->site + 1);
  struct site_node *leaf = (struct site_node *)map_get(&tree->nodes, key);
  return leaf ? leaf : new_node(tree, key, node_of_calls(tree, call_path));
}

void site_tree_add(struct site_tree *tree, struct state *state) {
  struct site_node *node = leaf_for(tree, state);
  bool was_empty = is_empty(node);
  links_of(state)->sites[tree->link] = (struct site_link){node, (uint32_t)node->states.count};
  VECTOR_PUSH(node->states, state);
  for (; was_empty && node->parent; node = node->parent) {
    was_empty = is_empty(node->parent);
    node->position = (uint32_t)node->parent->children.count;
    VECTOR_PUSH(node->parent->children, node);
  }
  if (was_empty)
    tree->root = node;
}

void site_tree_remove(struct site_tree *tree, struct state *state) {
  struct site_link link = links_of(state)->sites[tree->link];
  if (!link.node)
    return;
  struct state *last = VECTOR_POP(link.node->states);
  link.node->states.at[link.position] = last;
  links_of(last)->sites[tree->link].position = link.position;
  links_of(state)->sites[tree->link].node = NULL;
  for (struct site_node *node = link.node; node->parent && is_empty(node); node = node->parent) {
    struct site_node *moved = VECTOR_POP(node->parent->children);
    node->parent->children.at[node->position] = moved;
    moved->position = node->position;
  }
}

struct state *site_tree_pick(const struct site_tree *tree) {
  struct random *random = &tree->context->random;
  const struct site_node *node = tree->root;
  if (!node || is_empty(node))
    return NULL;
  while (node->children.count) {
    const struct site_node *best = NULL;
    for (int draws = 0; draws < DRAWS; draws++) {
      const struct site_node *drawn = node->children.at[random_below(random, node->children.count)];
      best = best && best->cost <= drawn->cost ? best : drawn;
    }
    node = best;
  }
  return node->states.at[random_below(random, node->states.count)];
}

void site_tree_charge(struct site_node *site, uint64_t cost, bool was_fruitful) {
  for (struct site_node *node = site; node; node = node->parent)
    node->cost = (node->cost + cost) >> was_fruitful;
}

void site_tree_free(struct site_tree *tree) {
  MAP_EACH (entry, tree->nodes) {
    struct site_node *node = (struct site_node *)entry->value;
    VECTOR_FREE(node->children);
    VECTOR_FREE(node->states);
    free(node);
  }
  map_free(&tree->nodes);
}
