// The state is in a block that was there before the first call, and loses another.
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static void **kept;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  kept = calloc(1, sizeof *kept);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size && data[0] == 'a')
    *kept = malloc(4); // finding: memory-leak
  return 0;
}
