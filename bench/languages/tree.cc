#include <array>
#include <memory>
#include <tine.h>

struct Node {
  explicit Node(int first) : key(first) {}
  int key;
  std::unique_ptr<Node> left, right;
};

static void insert(std::unique_ptr<Node> &node, int key) {
  if (!node)
    node = std::make_unique<Node>(key);
  else if (key < node->key)
    insert(node->left, key);
  else if (key > node->key)
    insert(node->right, key);
}

static int checked_size(const std::unique_ptr<Node> &node) {
  if (!node)
    return 0;
  if (node->left)
    tine_assert(node->left->key < node->key);
  if (node->right)
    tine_assert(node->right->key > node->key);
  return 1 + checked_size(node->left) + checked_size(node->right);
}

int main() {
  std::array<int, 6> keys;
  TINE_SYMBOLIC(keys);
  std::unique_ptr<Node> root;
  for (int key : keys)
    insert(root, key);
  return checked_size(root);
}
