// State builds up over many calls.
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static size_t sizes[100], count;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  sizes[count++] = size && data[0]; // finding: out-of-bounds
  return 0;
}
