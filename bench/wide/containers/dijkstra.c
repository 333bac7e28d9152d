// Dijkstra's distances in a small graph satisfy the triangle inequality.
#include <klee/klee.h>

enum { NODES = 4, FAR = 1 << 20 };

int main(void) {
  unsigned char weight[NODES][NODES], done[NODES] = {0};
  int distance[NODES] = {0, FAR, FAR, FAR};
  klee_make_symbolic(weight, sizeof weight, "weight");
  for (int round = 0; round < NODES; round++) {
    int best = -1;
    for (int i = 0; i < NODES; i++)
      if (!done[i] && (best < 0 || distance[i] < distance[best]))
        best = i;
    done[best] = 1;
    for (int i = 0; i < NODES; i++)
      if (!done[i] && weight[best][i] && distance[best] + weight[best][i] < distance[i])
        distance[i] = distance[best] + weight[best][i];
  }
  for (int i = 1; i < NODES; i++)
    klee_assert(!weight[1][i] || distance[i] <= distance[1] + weight[1][i]);
  return 0;
}
