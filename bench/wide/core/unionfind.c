// Four symbolic unions over eight sets, with path halving.
#include <klee/klee.h>
static unsigned char parent[8];
static unsigned find(unsigned x) {
  while (parent[x] != x) {
    parent[x] = parent[parent[x]];
    x = parent[x];
  }
  return x;
}
int main(void) {
  unsigned char edges[4][2];
  int sets = 8;
  klee_make_symbolic(edges, sizeof edges, "edges");
  for (int i = 0; i < 8; i++)
    parent[i] = i;
  for (int i = 0; i < 4; i++) {
    unsigned a = find(edges[i][0] & 7), b = find(edges[i][1] & 7);
    if (a != b) {
      parent[a] = b;
      sets--;
    }
  }
  return sets;
}
