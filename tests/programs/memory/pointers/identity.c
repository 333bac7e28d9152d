// A pointer stays tied to its object through stores, copies and integers, even when it lands in
// another one, and long after its own is gone.
// variants: -O0 | -m32
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

int main(void) {
  char *a = malloc(16), *b = malloc(16), unaligned[400], *copy;
  intptr_t distance;
  TINE_SYMBOLIC(distance);
  int which = tine_int("which");
  if (which == 0 && distance == (intptr_t)b - (intptr_t)a) {
    memcpy(unaligned + 253, &a, sizeof a);
    memcpy(&copy, unaligned + 253, sizeof a);
    copy[distance] = 1; // finding: out-of-bounds
  } else if (which == 1 && distance == (intptr_t)b - (intptr_t)a) {
    *(char *)((uintptr_t)a + distance) = 1; // finding: out-of-bounds
  } else if (which == 2) {
    free(copy = malloc(16));
    for (int i = 0; i < 20000; i++)
      free(malloc(16));
    *copy = 1; // finding: use-after-free
  }
  free(a);
  free(b);
  return 0;
}
