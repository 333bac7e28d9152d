// The edit distance of two words is at most the number of places where they differ.
#include <klee/klee.h>

enum { LENGTH = 4 };

static int least(int a, int b) { return a < b ? a : b; }

int main(void) {
  char a[LENGTH], b[LENGTH];
  int cost[LENGTH + 1][LENGTH + 1], differing = 0;
  klee_make_symbolic(a, sizeof a, "a");
  klee_make_symbolic(b, sizeof b, "b");
  for (int i = 0; i <= LENGTH; i++)
    cost[i][0] = cost[0][i] = i;
  for (int i = 1; i <= LENGTH; i++)
    for (int j = 1; j <= LENGTH; j++) {
      if (a[i - 1] == b[j - 1])
        cost[i][j] = cost[i - 1][j - 1];
      else
        cost[i][j] = 1 + least(cost[i - 1][j - 1], least(cost[i - 1][j], cost[i][j - 1]));
    }
  for (int i = 0; i < LENGTH; i++)
    differing += a[i] != b[i];
  klee_assert(cost[LENGTH][LENGTH] <= differing);
  return 0;
}
