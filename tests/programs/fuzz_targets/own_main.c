// A main that makes its own input is the harness.
// paths: 1
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <tine.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return data[size - 1]; }

int main(void) {
  uint8_t data[2];
  tine_make_symbolic(data, sizeof data, "data");
  return LLVMFuzzerTestOneInput(data, sizeof data);
}
