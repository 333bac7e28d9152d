// The input of one call is gone in the next, though a copy of it is not.
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static const uint8_t *last;
static uint8_t first_byte;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size && first_byte == 1 && data[0] == 2)
    return *last; // finding: use-after-free
  last = data;
  first_byte = size ? data[0] : 0;
  return 0;
}
