// libFuzzer calls its target again, in the same process.
#include <stdint.h>
#include <stdlib.h>
static char *scratch;
int LLVMFuzzerTestOneInput(const uint8_t *d, size_t n) {
  if (!scratch)
    scratch = malloc(8);
  scratch[0] = n ? d[0] : 0; // finding: use-after-free
  free(scratch);
  return 0;
}
