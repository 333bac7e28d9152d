// libFuzzer's own mutator, which gives what the test holds. With no test it changes nothing.
#include "replay.h"

#include <stdint.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

API size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most) {
  if (!tine_replay_has_test())
    return size;
  uint32_t new_size = 0;
  tine_replay_input(&new_size, sizeof new_size, "mutated_size");
  tine_replay_assume(new_size <= most);
  tine_replay_input(data, new_size, "mutated_data");
  return new_size;
}
