// Builds, walks and frees binary trees: four million small blocks.
#include <stdlib.h>

struct node {
  struct node *left, *right;
};

static struct node *build(int depth) {
  struct node *node = malloc(sizeof *node);
  node->left = depth ? build(depth - 1) : NULL;
  node->right = depth ? build(depth - 1) : NULL;
  return node;
}

static int count(const struct node *node) {
  return node ? 1 + count(node->left) + count(node->right) : 0;
}

static void destroy(struct node *node) {
  if (!node)
    return;
  destroy(node->left);
  destroy(node->right);
  free(node);
}

int main(void) {
  struct node *kept = build(16);
  for (int depth = 4; depth <= 16; depth += 4)
    for (int round = 0; round < 1 << (19 - depth); round++) {
      struct node *tree = build(depth);
      if (count(tree) != (2 << depth) - 1)
        __builtin_trap();
      destroy(tree);
    }
  destroy(kept);
}
