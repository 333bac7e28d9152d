// verdict: unknown
// incomplete: unproved-loop
// stderr: writes cannot be bounded
#include <stdlib.h>
#include <tine.h>

struct node {
  struct node *next;
};

struct node *list;

int main(void) {
  while (tine_int("more")) {
    tine_invariant(1);
    struct node *node = malloc(sizeof *node);
    node->next = list;
    list = node;
  }
  return 0;
}
