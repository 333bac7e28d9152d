// Bellman-Ford over eight edges of symbolic weight.
#include <klee/klee.h>
int main(void) {
  static const int from[] = {3, 2, 1, 2, 1, 0, 0, 0}, to[] = {4, 4, 3, 3, 2, 1, 2, 3};
  unsigned short weight[8];
  unsigned distance[5] = {0, 1 << 30, 1 << 30, 1 << 30, 1 << 30};
  klee_make_symbolic(weight, sizeof weight, "weight");
  for (int round = 0; round < 4; round++)
    for (int e = 0; e < 8; e++)
      if (distance[from[e]] + weight[e] < distance[to[e]])
        distance[to[e]] = distance[from[e]] + weight[e];
  for (int e = 0; e < 8; e++)
    if (distance[from[e]] + weight[e] < distance[to[e]])
      klee_abort();
  return 0;
}
