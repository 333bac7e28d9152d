// A sorted list in an array of links, with removal.
#include <klee/klee.h>

enum { NODES = 5 };
static int key[NODES + 1], link[NODES + 1];

int main(void) {
  int gone;
  klee_make_symbolic(key, sizeof key, "key");
  klee_make_symbolic(&gone, sizeof gone, "gone");
  for (int node = 1; node <= NODES; node++) {
    int at = 0;
    while (link[at] && key[link[at]] < key[node])
      at = link[at];
    link[node] = link[at];
    link[at] = node;
  }
  for (int at = 0; link[at];)
    if (key[link[at]] == gone)
      link[at] = link[link[at]];
    else
      at = link[at];
  for (int at = link[0]; at && link[at]; at = link[at])
    klee_assert(key[at] <= key[link[at]]);
  return 0;
}
