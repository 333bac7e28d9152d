// Search trees. glibc's are red-black trees that split nodes on the way down, and a program sees
// their shape in twalk and in the calls of its comparison. musl's tfind and tdestroy share
// these nodes.
#include "engine.h"
#include <limits.h>
#include <search.h>
#include <stdbool.h>
#include <stdlib.h>

typedef int comparison(const void *, const void *);

struct node {
  const void *key;
  struct node *children[2];
  int is_red;
};

enum { MOST_DEPTH = 2 * sizeof(void *) * CHAR_BIT };

// The links that lead from the root to a node.
struct path {
  struct node **links[MOST_DEPTH];
  size_t last;
};

static bool is_red(const struct node *node) { return node && node->is_red; }

// Lifts the child on one side into its parent's place, and returns it.
static struct node *rotate(struct node **link, bool side) {
  struct node *parent = *link, *child = parent->children[side];
  parent->children[side] = child->children[!side];
  child->children[!side] = parent;
  return *link = child;
}

static bool side_at(const struct path *path, size_t depth) {
  return path->links[depth] == &(*path->links[depth - 1])->children[1];
}

static void descend(struct path *path, bool side) {
  struct node *node = *path->links[path->last];
  path->links[++path->last] = &node->children[side];
}

// The last node has turned red. If its parent is too, rotates them, and mends the path.
static void separate_reds(struct path *path) {
  size_t last = path->last;
  if (last < 2 || !(*path->links[last - 1])->is_red)
    return;
  bool side = side_at(path, last - 1), is_inner = side_at(path, last) != side;
  if (is_inner)
    rotate(path->links[last - 1], !side);
  (*path->links[last - 2])->is_red = true;
  rotate(path->links[last - 2], side)->is_red = false;
  path->last -= 2;
  if (!is_inner)
    descend(path, side);
}

void *tsearch(const void *key, void **root, comparison *compare) {
  if (!root)
    return NULL;
  struct path path;
  path.links[path.last = 0] = (struct node **)root;
  if (*root)
    (*path.links[0])->is_red = false;
  for (struct node *node; (node = *path.links[path.last]);) {
    int order = compare(key, node->key);
    if (order == 0)
      return node;
    if (is_red(node->children[0]) && is_red(node->children[1])) {
      node->is_red = true;
      node->children[0]->is_red = node->children[1]->is_red = false;
      separate_reds(&path);
    }
    descend(&path, __tine_split(order > 0));
  }
  struct node *added = malloc(sizeof *added);
  if (!added)
    return NULL;
  *added = (struct node){.key = key, .is_red = true};
  *path.links[path.last] = added;
  separate_reds(&path);
  return added;
}

// The tree at the end of the path has one black node too few on each of its branches.
static void rebalance(struct path *path) {
  while (path->last && !is_red(*path->links[path->last])) {
    bool side = side_at(path, path->last);
    struct node *parent = *path->links[--path->last];
    if (parent->children[!side]->is_red) {
      parent->is_red = true;
      rotate(path->links[path->last], !side)->is_red = false;
      descend(path, side);
    }
    struct node *sibling = parent->children[!side];
    if (!is_red(sibling->children[0]) && !is_red(sibling->children[1])) {
      sibling->is_red = true;
      continue;
    }
    if (!is_red(sibling->children[!side]))
      rotate(&parent->children[!side], side);
    struct node *top = rotate(path->links[path->last], !side);
    top->is_red = parent->is_red;
    top->children[0]->is_red = top->children[1]->is_red = false;
    return;
  }
  if (*path->links[path->last])
    (*path->links[path->last])->is_red = false;
}

void *tdelete(const void *restrict key, void **restrict root, comparison *compare) {
  if (!root)
    return NULL;
  struct path path;
  path.links[path.last = 0] = (struct node **)root;
  struct node *node;
  for (int order; (node = *path.links[path.last]) && (order = compare(key, node->key));)
    descend(&path, __tine_split(order > 0));
  if (!node)
    return NULL;
  // For the root, any pointer but NULL will do.
  void *parent = path.last ? (void *)*path.links[path.last - 1] : root;
  // A node with two children takes the next key, whose node goes instead.
  if (node->children[0] && node->children[1]) {
    descend(&path, 1);
    while ((*path.links[path.last])->children[0])
      descend(&path, 0);
    node->key = (*path.links[path.last])->key;
    node = *path.links[path.last];
  }
  *path.links[path.last] = node->children[!node->children[0]];
  if (!node->is_red)
    rebalance(&path);
  free(node);
  return parent;
}

static void walk(const struct node *node, void (*visit)(const void *, VISIT, int), int depth) {
  if (!node || !visit)
    return;
  if (!node->children[0] && !node->children[1]) {
    visit(node, leaf, depth);
    return;
  }
  visit(node, preorder, depth);
  walk(node->children[0], visit, depth + 1);
  visit(node, postorder, depth);
  walk(node->children[1], visit, depth + 1);
  visit(node, endorder, depth);
}

void twalk(const void *root, void (*visit)(const void *, VISIT, int)) { walk(root, visit, 0); }
