// A sorted list. With -DFAULTY, removing a run of equal values reads a node that has been freed.
#include <stdlib.h>

struct node {
  int value;
  struct node *next;
};

// Frees every node that has the value, and returns the list that is left.
struct node *list_remove(struct node *list, int value) {
  while (list && list->value == value) {
    struct node *rest = list->next;
    free(list);
    list = rest;
  }
  for (struct node *at = list; at && at->next && at->next->value <= value;) {
    struct node *next = at->next;
    if (next->value != value) {
      at = next;
      continue;
    }
    at->next = next->next;
    free(next);
#ifdef FAULTY
    if (at->next && at->next->value == value)
      at = next;
#endif
  }
  return list;
}
