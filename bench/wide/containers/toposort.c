// Kahn's algorithm orders a graph that is given as a list of edges.
#include <klee/klee.h>

enum { NODES = 5, EDGES = 4 };

int main(void) {
  unsigned char from[EDGES], to[EDGES], degree[NODES] = {0}, queue[NODES], place[NODES] = {0};
  klee_make_symbolic(from, sizeof from, "from");
  klee_make_symbolic(to, sizeof to, "to");
  for (int i = 0; i < EDGES; i++) {
    if (from[i] >= NODES || to[i] >= NODES)
      return 1;
    degree[to[i]]++;
  }
  int head = 0, tail = 0;
  for (int node = 0; node < NODES; node++)
    if (!degree[node])
      queue[tail++] = node;
  while (head < tail) {
    int node = queue[head];
    place[node] = head++;
    for (int i = 0; i < EDGES; i++)
      if (from[i] == node && --degree[to[i]] == 0)
        queue[tail++] = to[i];
  }
  for (int i = 0; tail == NODES && i < EDGES; i++)
    klee_assert(place[from[i]] < place[to[i]]);
  return 0;
}
