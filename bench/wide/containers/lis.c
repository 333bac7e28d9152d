// The longest rising subsequence by patience sorting agrees with the quadratic method.
#include <klee/klee.h>

enum { COUNT = 6 };

int main(void) {
  int items[COUNT], tops[COUNT], best[COUNT], piles = 0, longest = 0;
  klee_make_symbolic(items, sizeof items, "items");
  for (int i = 0; i < COUNT; i++) {
    int low = 0, high = piles;
    while (low < high)
      if (tops[(low + high) / 2] < items[i])
        low = (low + high) / 2 + 1;
      else
        high = (low + high) / 2;
    tops[low] = items[i];
    piles += low == piles;
    best[i] = 1;
    for (int j = 0; j < i; j++)
      if (items[j] < items[i] && best[j] >= best[i])
        best[i] = best[j] + 1;
    if (best[i] > longest)
      longest = best[i];
  }
  klee_assert(piles == longest);
  return 0;
}
