// Concrete work: a merge sort through a function pointer, on the heap.
#include <klee/klee.h>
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
  static unsigned items[30000];
  unsigned seed = 1, guess;
  for (int i = 0; i < 30000; i++)
    items[i] = seed = seed * 1664525 + 1013904223;
  sort(items, 30000, by_value);
  klee_make_symbolic(&guess, sizeof guess, "guess");
  if (guess == items[15000])
    return 1;
  return 0;
}
