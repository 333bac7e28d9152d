// The workload forks.c, with a settable number of independent branches.
#include <klee/klee.h>

int main(void) {
  unsigned char in[SIZE];
  int hits = 0;
  klee_make_symbolic(in, sizeof in, "in");
  for (unsigned i = 0; i < sizeof in; i++)
    if (in[i] == 'a' + i)
      hits++;
  return hits;
}
