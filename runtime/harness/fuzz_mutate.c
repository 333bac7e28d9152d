// libFuzzer's own mutator, which custom mutators call. Where the target itself calls it, it can
// give any bytes that fit.
#include "engine.h"
#include "kernel/engine_calls.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most) {
  if (__tine_mutation_seed())
    return __tine_mutate(data, size, most, 0);
  uint32_t new_size;
  __tine_make_symbolic(&new_size, sizeof new_size, "mutated_size");
  __tine_assume((new_size <= most) & ((new_size > 0) | !most));
  __tine_make_symbolic(data, new_size, "mutated_data");
  return new_size;
}
