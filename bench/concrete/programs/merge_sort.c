// A merge sort through a function pointer, on the heap.
#include <stdlib.h>
#include <string.h>
static int by_value(const void *a, const void *b) {
  return (*(const unsigned *)a > *(const unsigned *)b) -
         (*(const unsigned *)a < *(const unsigned *)b);
}
static void sort(unsigned *items, size_t n, int (*compare)(const void *, const void *)) {
  if (n < 2)
    return;
  size_t half = n / 2, i = 0, k = half, out = 0;
  sort(items, half, compare);
  sort(items + half, n - half, compare);
  unsigned *merged = malloc(n * sizeof *merged);
  while (out < n)
    merged[out++] =
        k == n || (i < half && compare(&items[i], &items[k]) <= 0) ? items[i++] : items[k++];
  memcpy(items, merged, n * sizeof *merged);
  free(merged);
}
int main(void) {
  static unsigned items[1000000];
  unsigned seed = 1;
  for (int i = 0; i < 1000000; i++)
    items[i] = seed = seed * 1664525 + 1013904223;
  sort(items, 1000000, by_value);
  if (items[1] > items[2])
    __builtin_trap();
  return 0;
}
