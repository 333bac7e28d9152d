// A ring buffer at a symbolic position, under symbolic pushes and pops.
#include <klee/klee.h>
int main(void) {
  unsigned char ring[12], operations[9], start, next = 0, expected = 0;
  klee_make_symbolic(operations, sizeof operations, "operations");
  klee_make_symbolic(&start, 1, "start");
  unsigned head = start % 12, tail = head, count = 0;
  for (int i = 0; i < 12; i++)
    ring[i] = 255;
  for (int i = 0; i < 9; i++) {
    if (operations[i] & 1) {
      ring[head] = next++;
      head = (head + 1) % 12;
      count++;
    } else if (count) {
      if (ring[tail] != expected++)
        klee_abort();
      tail = (tail + 1) % 12;
      count--;
    }
  }
  return count;
}
