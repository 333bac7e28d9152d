// One side's size is concrete and the other's is small, so the cap on symbolic sizes loses nothing.
// options: --enable merge
#include <stdlib.h>
#include <tine.h>

int main(void) {
  int x = tine_int("x");
  unsigned size = (x & 7) + 1;
  if (x > 5)
    size = 1 << 20;
  char *block = malloc(size);
  block[0] = 1;
  free(block);
  return 0;
}
