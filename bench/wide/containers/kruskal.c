// Sorts four edges by weight, and joins their ends by relabelling.
#include <klee/klee.h>

int main(void) {
  unsigned char ends[4], weight[4], order[4] = {0, 1, 2, 3}, label[4] = {0, 1, 2, 3};
  int total = 0, joined = 0;
  klee_make_symbolic(ends, sizeof ends, "ends");
  klee_make_symbolic(weight, sizeof weight, "weight");
  for (int i = 1; i < 4; i++)
    for (int j = i; j && weight[order[j - 1]] > weight[order[j]]; j--) {
      unsigned char kept = order[j];
      order[j] = order[j - 1];
      order[j - 1] = kept;
    }
  for (int i = 0; i < 4; i++) {
    int a = label[ends[order[i]] & 3], b = label[ends[order[i]] >> 2 & 3];
    if (a == b)
      continue;
    for (int node = 0; node < 4; node++)
      label[node] += (label[node] == a) * (b - a);
    total += weight[order[i]];
    joined++;
  }
  klee_assert(joined <= 3);
  return total > 100;
}
