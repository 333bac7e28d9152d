// A target that leaves its variables as they were is called once.
// options: --exact
// paths: 3
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static int depth;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  depth++;
  if (size && data[0] == 'a')
    free(malloc(1));
  return --depth;
}
