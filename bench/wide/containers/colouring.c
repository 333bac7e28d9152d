// Breadth-first search gives two colours to a graph whose rows are masks.
#include <klee/klee.h>

enum { NODES = 5 };

int main(void) {
  unsigned char rows[NODES], queue[NODES] = {0};
  signed char colour[NODES] = {1};
  int head = 0, tail = 1;
  klee_make_symbolic(rows, sizeof rows, "rows");
  while (head < tail) {
    int node = queue[head++];
    for (int other = 0; other < NODES; other++) {
      if (!(rows[node] >> other & 1))
        continue;
      if (colour[other] == colour[node])
        return 1;
      if (!colour[other]) {
        colour[other] = -colour[node];
        queue[tail++] = other;
      }
    }
  }
  return 0;
}
