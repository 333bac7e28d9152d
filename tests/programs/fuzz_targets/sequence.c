// Each call needs another input.
// variants: -O0 | -m32 | --jobs 2
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static int stage;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 1 && data[0] == "abc"[stage])
    stage++;
  if (stage == 3)
    abort(); // finding: abort
  return 0;
}
