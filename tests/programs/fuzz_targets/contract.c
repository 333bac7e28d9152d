// What libFuzzer itself reports. An input that is put back as it was is no finding.
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t *bytes = (uint8_t *)data;
  if (size != 2)
    return 0;
  switch (data[0]) {
  case 0: exit(0);                                      // finding: abort
  case 1: bytes[1] &= 0x7f; break;                      // finding: read-only-write
  case 2: memset(bytes, 2, size); break;                // finding: read-only-write
  case 3: free(malloc(data[1] ? 1UL << 31 : 1)); break; // finding: abort
  case 4: free(malloc((1UL << 31) - 1)); break;
  default: bytes[1] ^= 1, bytes[1] ^= 1;
  }
  return 0;
}
