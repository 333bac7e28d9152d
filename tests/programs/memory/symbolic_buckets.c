// Pointers in the buckets of a large hash table: paths follow which keys collide, and a pointer
// keeps its block from leaking just until it is stored over.
// variants: -O0 | -m32 | --exact
// options: --tests=all
#include <stdlib.h>
#include <tine.h>

enum { BUCKETS = 65536, KEYS = 3 };
static struct node {
  unsigned key;
  struct node *next;
} *buckets[BUCKETS];
static int *latest[BUCKETS];

static struct node *find(unsigned key) {
  struct node *node = buckets[key % BUCKETS];
  while (node && node->key != key)
    node = node->next;
  return node;
}

int main(void) {
  unsigned keys[KEYS];
  TINE_SYMBOLIC(keys);
  for (int i = 0; i < KEYS; i++)
    if (!find(keys[i])) {
      struct node *node = malloc(sizeof *node);
      *node = (struct node){keys[i], buckets[keys[i] % BUCKETS]};
      buckets[keys[i] % BUCKETS] = node;
    }
  for (int i = 0; i < KEYS; i++)
    tine_assert(find(keys[i]));
  latest[keys[0] % BUCKETS] = malloc(sizeof(int)); // finding: memory-leak
  latest[keys[1] % BUCKETS] = malloc(sizeof(int));
  if (keys[2] == 5 && latest[9])
    latest[9][1] = 0; // finding: out-of-bounds
  return 0;
}
