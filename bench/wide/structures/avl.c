// An AVL tree stays ordered and balanced under symbolic insertions.
#include <klee/klee.h>
#include <stdlib.h>

enum { KEYS = 4 };
struct node {
  int key, height;
  struct node *child[2];
};

static int height(const struct node *n) { return n ? n->height : 0; }

static struct node *update(struct node *n) {
  int left = height(n->child[0]), right = height(n->child[1]);
  n->height = 1 + (left > right ? left : right);
  return n;
}

static struct node *rotate(struct node *n, int side) {
  struct node *top = n->child[side];
  n->child[side] = top->child[!side];
  top->child[!side] = update(n);
  return update(top);
}

static struct node *insert(struct node *n, int key) {
  if (!n) {
    if (!(n = malloc(sizeof *n)))
      exit(1);
    *n = (struct node){key, 1, {0, 0}};
    return n;
  }
  if (key == n->key)
    return n;
  int side = 0;
  if (key > n->key)
    side = 1;
  struct node *below = n->child[side] = insert(n->child[side], key);
  if (height(below) - height(n->child[!side]) < 2)
    return update(n);
  if (height(below->child[!side]) > height(below->child[side]))
    n->child[side] = rotate(below, !side);
  return rotate(n, side);
}

static void check_and_free(struct node *n, long low, long high) {
  if (!n)
    return;
  int lean = height(n->child[0]) - height(n->child[1]);
  klee_assert(low < n->key && n->key < high && lean * lean <= 1);
  check_and_free(n->child[0], low, n->key);
  check_and_free(n->child[1], n->key, high);
  free(n);
}

int main(void) {
  int keys[KEYS];
  struct node *root = 0;
  klee_make_symbolic(keys, sizeof keys, "keys");
  for (int i = 0; i < KEYS; i++)
    root = insert(root, keys[i]);
  check_and_free(root, -(1L << 40), 1L << 40);
  return 0;
}
