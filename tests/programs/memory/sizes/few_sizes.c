// Sizes that are far apart, but few, each get a path.
#include <stdlib.h>
#include <string.h>
#include <tine.h>

int main(void) {
  size_t size = (size_t)1 << tine_range(0, 22, "power");
  char *block = malloc(size);
  memset(block, 1, size);
  int last = block[size - 1];
  free(block);
  return last;
}
