// Radix sort, two bits at a time.
#include <klee/klee.h>

enum { COUNT = 3 };

int main(void) {
  unsigned char items[COUNT], other[COUNT];
  klee_make_symbolic(items, sizeof items, "items");
  for (int shift = 0; shift < 8; shift += 2) {
    int starts[5] = {0};
    for (int i = 0; i < COUNT; i++)
      starts[(items[i] >> shift & 3) + 1]++;
    for (int i = 1; i < 5; i++)
      starts[i] += starts[i - 1];
    for (int i = 0; i < COUNT; i++)
      other[i] = 0;
    for (int i = 0; i < COUNT; i++)
      other[starts[items[i] >> shift & 3]++] = items[i];
    for (int i = 0; i < COUNT; i++)
      items[i] = other[i];
  }
  for (int i = 1; i < COUNT; i++)
    klee_assert(items[i - 1] <= items[i]);
  return 0;
}
