// A summary's result is still poison where it overflows.
// options: -O2 --enable summaries --disable merge,prune
#include <stdio.h>
#include <tine.h>

__attribute__((noinline)) int advance(int x, int *seen) {
  if (x & 1)
    *seen = x;
  return x + 1000; // finding: signed-overflow
}

int main(void) {
  int input[8], seen = 0, all = 0;
  TINE_SYMBOLIC(input);
  for (int i = 0; i < 7; i++)
    all ^= advance(input[i] & 0xffff, &seen);
  if (advance(input[7], &seen) == 5)
    puts("five");
  return all == 3;
}
