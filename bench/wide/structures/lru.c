// A least-recently-used cache on a linked list never holds a key twice.
#include <klee/klee.h>

enum { ENTRIES = 3, ACCESSES = 7 };
struct entry {
  int key;
  struct entry *next;
};

int main(void) {
  struct entry pool[ENTRIES], *head = 0;
  int keys[ACCESSES], used = 0;
  klee_make_symbolic(keys, sizeof keys, "keys");
  for (int i = 0; i < ACCESSES; i++) {
    struct entry **link = &head, **last = 0, *entry;
    for (; *link && (*link)->key != keys[i]; link = &(*link)->next)
      last = link;
    if (!*link && used < ENTRIES)
      entry = &pool[used++];
    else {
      if (!*link)
        link = last;
      entry = *link;
      *link = entry->next;
    }
    *entry = (struct entry){keys[i], head};
    head = entry;
  }
  for (struct entry *a = head; a; a = a->next)
    for (struct entry *b = a->next; b; b = b->next)
      klee_assert(a->key != b->key);
  return 0;
}
