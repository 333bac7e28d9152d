// The calls that only the guest kernel makes to the engine; see runtime/kernel/engine_calls.h.
#pragma once

#define KERNEL_BUILTINS(X)              \
  X(MAP, map)                           \
  X(UNMAP, unmap)                       \
  X(MAP_INPUT, map_input)               \
  X(DESCRIBE_MAPPING, describe_mapping) \
  X(COPY_TEXT, copy_text)               \
  X(HOST_READ, host_read)               \
  X(NOTE_FIXED, note_fixed)             \
  X(GUARD_FUZZ_INPUT, guard_fuzz_input) \
  X(CHECK_FUZZ_INPUT, check_fuzz_input) \
  X(NEXT_FUZZ_CALL, next_fuzz_call)
