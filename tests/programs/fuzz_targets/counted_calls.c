// No number of calls shows all of this target's states.
// stderr: only some sequences of calls were tried
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static unsigned calls;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  calls++;
  return size && data[0] ? 0 : -1;
}
