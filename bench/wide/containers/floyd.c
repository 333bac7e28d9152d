// Floyd and Warshall's distances among three nodes are no longer than any edge.
#include <klee/klee.h>

int main(void) {
  unsigned char edges[3][3];
  int distance[3][3];
  klee_make_symbolic(edges, sizeof edges, "edges");
  for (int i = 0; i < 9; i++)
    distance[i / 3][i % 3] = edges[i / 3][i % 3];
  for (int k = 0; k < 3; k++)
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        if (distance[i][k] + distance[k][j] < distance[i][j])
          distance[i][j] = distance[i][k] + distance[k][j];
  for (int i = 0; i < 3; i++)
    klee_assert(distance[0][2] <= distance[0][i] + distance[i][2]);
  return 0;
}
