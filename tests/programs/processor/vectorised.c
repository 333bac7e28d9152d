// An optimiser turns conditional accesses in a loop into masked ones.
// options: -O2 --cflag=-march=skylake
#include <stdio.h>
#include <tine.h>

__attribute__((noinline)) static void pick(int *restrict to, const int *restrict from,
                                           const int *restrict places, int count) {
#pragma clang loop vectorize_width(8) interleave_count(1)
  for (int i = 0; i < count; i++)
    if (places[i] >= 0)
      to[i] += from[places[i]];
}

int main(void) {
  int to[16] = {0}, from[4] = {5, 6, 7, 8}, places[16];
  volatile int count = 16;
  for (int i = 0; i < count; i++)
    places[i] = i % 3 ? i % 4 : -1000;
  places[5] = tine_range(-1, 4, "place");
  pick(to, from, places, count);
  for (int i = 0; i < count; i++)
    printf("%d ", to[i]);
}
