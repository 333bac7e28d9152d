// A chained hash table never holds a key twice, and the last key can join the first one's chain.
#include <stdlib.h>
#include <tine.h>

enum { BUCKETS = 4, KEYS = 3 };
static struct node {
  unsigned key;
  struct node *next;
} pool[KEYS], *heads[BUCKETS];

static unsigned hash(unsigned key) {
  key = (key ^ key >> 16) * 0x85ebca6b;
  key = (key ^ key >> 13) * 0xc2b2ae35;
  return (key ^ key >> 16) % BUCKETS;
}

int main(void) {
  unsigned keys[KEYS], count = 0;
  tine_make_symbolic(keys, sizeof keys, "keys");
  for (int i = 0; i < KEYS; i++) {
    struct node **head = &heads[hash(keys[i])], *node = *head;
    while (node && node->key != keys[i])
      node = node->next;
    if (node)
      continue;
    pool[count] = (struct node){keys[i], *head};
    *head = &pool[count++];
  }
  for (unsigned i = 0; i < count; i++)
    for (unsigned j = 0; j < i; j++)
      if (pool[i].key == pool[j].key)
        abort();
  if (pool[KEYS - 1].next == &pool[0])
    abort(); // finding: abort
  return 0;
}
