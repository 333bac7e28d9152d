// A binary search tree. With -DFAULTY, a deletion follows a null pointer when the successor of the
// node is its own right child.
#include <stdlib.h>

typedef struct tree {
  int key;
  struct tree *left, *right;
} tree;

// Gives the node the least key to its right, and frees the node that had it.
static void replace_by_successor(tree *node) {
  tree *parent = NULL, *least = node->right;
  while (least->left) {
    parent = least;
    least = least->left;
  }
  node->key = least->key;
#ifndef FAULTY
  if (!parent)
    node->right = least->right;
  else
#endif
    parent->left = least->right;
  free(least);
}

// Returns the tree without the key.
tree *tree_delete(tree *root, int key) {
  if (!root)
    return NULL;
  if (key < root->key) {
    root->left = tree_delete(root->left, key);
  } else if (key > root->key) {
    root->right = tree_delete(root->right, key);
  } else if (root->left && root->right) {
    replace_by_successor(root);
  } else {
    tree *child = root->left ? root->left : root->right;
    free(root);
    return child;
  }
  return root;
}
