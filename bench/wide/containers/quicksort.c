// Quicksort orders its input and keeps its sum.
#include <klee/klee.h>

enum { COUNT = 6 };

static void sort(short *items, int low, int high) {
  if (low >= high)
    return;
  short pivot = items[(low + high) / 2];
  int i = low, j = high;
  while (i <= j) {
    while (items[i] < pivot)
      i++;
    while (items[j] > pivot)
      j--;
    if (i <= j) {
      short kept = items[i];
      items[i++] = items[j];
      items[j--] = kept;
    }
  }
  sort(items, low, j);
  sort(items, i, high);
}

int main(void) {
  short items[COUNT];
  int sum = 0;
  klee_make_symbolic(items, sizeof items, "items");
  for (int i = 0; i < COUNT; i++)
    sum += items[i];
  sort(items, 0, COUNT - 1);
  for (int i = 0; i < COUNT; i++) {
    klee_assert(i == 0 || items[i - 1] <= items[i]);
    sum -= items[i];
  }
  return sum != 0;
}
