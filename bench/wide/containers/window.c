// A receiver's sliding window delivers packets in order, across the wrap of their numbers.
#include <klee/klee.h>

enum { WINDOW = 4, PACKETS = 6 };

int main(void) {
  unsigned short first, numbers[PACKETS], held[WINDOW] = {0};
  unsigned char is_held[WINDOW] = {0};
  klee_make_symbolic(&first, sizeof first, "first");
  klee_make_symbolic(numbers, sizeof numbers, "numbers");
  unsigned short expected = first;
  for (int i = 0; i < PACKETS; i++) {
    if ((unsigned short)(numbers[i] - expected) >= WINDOW)
      continue;
    held[numbers[i] % WINDOW] = numbers[i];
    is_held[numbers[i] % WINDOW] = 1;
    while (is_held[expected % WINDOW]) {
      klee_assert(held[expected % WINDOW] == expected);
      is_held[expected++ % WINDOW] = 0;
    }
  }
  return 0;
}
