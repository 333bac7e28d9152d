// The edit distance of two strings is symmetric, and at most their length.
#include <klee/klee.h>

enum { LENGTH = 4 };

static int least(int a, int b) { return a < b ? a : b; }

static int distance(const char *a, const char *b) {
  int table[LENGTH + 1][LENGTH + 1];
  for (int i = 0; i <= LENGTH; i++)
    table[i][0] = table[0][i] = i;
  for (int i = 1; i <= LENGTH; i++)
    for (int j = 1; j <= LENGTH; j++)
      if (a[i - 1] == b[j - 1])
        table[i][j] = table[i - 1][j - 1];
      else
        table[i][j] = 1 + least(table[i - 1][j - 1], least(table[i - 1][j], table[i][j - 1]));
  return table[LENGTH][LENGTH];
}

int main(void) {
  char a[LENGTH], b[LENGTH];
  klee_make_symbolic(a, sizeof a, "a");
  klee_make_symbolic(b, sizeof b, "b");
  int there = distance(a, b);
  klee_assert(there <= LENGTH && there == distance(b, a));
  return 0;
}
