// Binary search in a sorted symbolic array finds the lower bound.
#include <klee/klee.h>

enum { COUNT = 24 };

int main(void) {
  int values[COUNT], key, sorted = 1, low = 0, high = COUNT;
  klee_make_symbolic(values, sizeof values, "values");
  klee_make_symbolic(&key, sizeof key, "key");
  for (int i = 1; i < COUNT; i++)
    sorted &= values[i - 1] <= values[i];
  if (!sorted)
    return 1;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (values[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  for (int i = 0; i < COUNT; i++)
    klee_assert((values[i] < key) == (i < low));
  return 0;
}
