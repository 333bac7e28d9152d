// libFuzzer's own mutator, which custom mutators call. It can give any bytes that fit.
#include "engine.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most) {
  (void)size;
  uint32_t new_size;
  __tine_make_symbolic(&new_size, sizeof new_size, "mutated_size");
  __tine_assume((new_size <= most) & ((new_size > 0) | !most));
  __tine_make_symbolic(data, new_size, "mutated_data");
  return new_size;
}
