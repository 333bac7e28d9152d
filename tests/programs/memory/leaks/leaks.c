// What running frames and globals point into is not leaked. A lost cycle is one finding.
// variants: -O0 | -m32
#include <stdlib.h>
#include <tine.h>

struct node {
  struct node *next;
};
static char *interior, *slots[4];

static void leave(void) { exit(0); }

static void lose_cycle(void) {
  struct node *a = malloc(sizeof *a); // finding: memory-leak
  a->next = malloc(sizeof *a);
  a->next->next = a;
}

int main(void) {
  char *held = malloc(1);
  interior = (char *)malloc(8) + 3;
  slots[2] = malloc(2); // finding: memory-leak
  slots[tine_range(0, 4, "slot")] = NULL;
  if (tine_int("cycle") == 3)
    lose_cycle();
  leave();
  free(held);
}
