// A counting sort of symbolic digits puts them in order.
#include <klee/klee.h>

enum { COUNT = 6, RADIX = 4 };

int main(void) {
  unsigned char input[COUNT], output[COUNT] = {0}, first[RADIX + 1] = {0};
  klee_make_symbolic(input, sizeof input, "input");
  for (int i = 0; i < COUNT; i++)
    first[input[i] % RADIX + 1]++;
  for (int digit = 0; digit < RADIX; digit++)
    first[digit + 1] += first[digit];
  for (int i = 0; i < COUNT; i++)
    output[first[input[i] % RADIX]++] = input[i];
  for (int i = 1; i < COUNT; i++)
    klee_assert(output[i - 1] % RADIX <= output[i] % RADIX);
  return 0;
}
