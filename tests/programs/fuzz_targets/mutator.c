// A custom mutator links, and libFuzzer's own can give any bytes.
// options: --max-length 2
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  return LLVMFuzzerMutate(data, size, most);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t bytes[4] = {0};
  if (LLVMFuzzerCustomMutator(bytes, 1, sizeof bytes, 0) == 4 && bytes[3] == 9)
    abort(); // finding: abort
  return 0;
}
