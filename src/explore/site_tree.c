#include "explore/site_tree.h"

enum { DRAWS = 2 };

// A leaf has states, and any other node has children. Only those that are not empty are listed.
struct site_node {
  struct site_node *parent;
  uint32_t position; // among its parent's children
  uint64_t cost;     // of the turns that began here
  VECTOR(struct site_node *) children;
  state_vector states;
};

static bool is_empty(const struct site_node *node) {
  return !node->children.count && !node->states.count;
}

// Site 0 is the call path's own node.
static struct site_node *node_at(struct site_tree *tree, uint32_t call_path, uint32_t site) {
  uint64_t *slot = map_slot(&tree->nodes, (uint64_t)call_path << 32 | site);
  if (!*slot)
    *slot = (uintptr_t)xcalloc(1, sizeof(struct site_node));
  return (struct site_node *)*slot;
}

void site_tree_add(struct site_tree *tree, struct state *state) {
  uint32_t call_path = state_thread(state)->frame->call_path;
  struct site_node *node = node_at(tree, call_path, state->site);
  bool was_empty = is_empty(node);
  state->links.sites[tree->link] = (struct site_link){node, (uint32_t)node->states.count};
  VECTOR_PUSH(node->states, state);
  for (; was_empty && call_path; call_path = exec_caller_path(tree->context->exec, call_path)) {
    struct site_node *parent = node->parent ? node->parent : node_at(tree, call_path, 0);
    was_empty = is_empty(parent);
    node->parent = parent;
    node->position = (uint32_t)parent->children.count;
    VECTOR_PUSH(parent->children, node);
    node = parent;
  }
  if (was_empty)
    tree->root = node;
}

void site_tree_remove(struct site_tree *tree, struct state *state) {
  struct site_link link = state->links.sites[tree->link];
  if (!link.node)
    return;
  struct state *last = VECTOR_POP(link.node->states);
  link.node->states.at[link.position] = last;
  last->links.sites[tree->link].position = link.position;
  state->links.sites[tree->link].node = NULL;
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
