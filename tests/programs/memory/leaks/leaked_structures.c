// A lost structure is reported at its root, in whatever order its blocks were allocated.
// variants: -O0 | -m32
// stderr: it holds 3 more blocks of 97 bytes in all
#include <stdlib.h>
#include <tine.h>

struct node {
  struct node *left, *right;
};

static void lose_tree(void) {
  char *name = malloc(1);
  struct node *left = calloc(1, 32);
  struct node *root = calloc(1, 32); // finding: memory-leak
  root->left = left;
  root->right = calloc(1, 64);
  left->left = (struct node *)name;
}

static void lose_holder_of_ring(void) {
  struct node *first = calloc(1, sizeof *first);
  struct node *second = calloc(1, sizeof *second);
  struct node *holder = calloc(1, sizeof *holder); // finding: memory-leak
  first->left = second;
  second->left = first;
  holder->left = second;
}

static void lose_two_owners(void) {
  struct node *shared = calloc(1, sizeof *shared);
  struct node *one = calloc(1, sizeof *one);     // finding: memory-leak
  struct node *other = calloc(1, sizeof *other); // finding: memory-leak
  one->left = other->left = shared;
}

// A block that is held on one path is a root on another.
static void lose_child(int frees_parent) {
  struct node *parent = calloc(1, sizeof *parent); // finding: memory-leak
  parent->left = calloc(1, sizeof *parent);        // finding: memory-leak
  if (frees_parent)
    free(parent);
}

int main(void) {
  int which = tine_range(0, 5, "which");
  if (which == 0)
    lose_tree();
  else if (which == 1)
    lose_holder_of_ring();
  else if (which == 2)
    lose_two_owners();
  else
    lose_child(which == 3);
  return 0;
}
