// A callee writes to the heap and to a static variable, and a pointer moves in its array.
// variants: -O0 | -m32
#include <stdlib.h>
#include <tine.h>

struct ring {
  int items[8];
  unsigned next;
};

static int pushes;

static void push(struct ring *ring, int item) {
  ring->items[ring->next] = item;
  ring->next = ring->next == 7 ? 0 : ring->next + 1;
  if (pushes < 1000)
    pushes++;
}

int main(void) {
  struct ring *ring = calloc(1, sizeof *ring);
  int marks[5] = {0}, *mark = marks;
  while (tine_int("more")) {
    tine_invariant(ring->next < 8 && pushes >= 0);
    tine_invariant(mark >= marks && mark < marks + 5);
    int *scratch = malloc(sizeof *scratch);
    *scratch = tine_int("item");
    push(ring, *scratch);
    free(scratch);
    *mark++ = 1;
    if (mark == marks + 5)
      mark = marks;
  }
  free(ring);
  return 0;
}
