// The calls that only the guest kernel makes to the engine; see runtime/kernel/engine_calls.h.
#pragma once

#define KERNEL_BUILTINS(X) \
  X(MAP, map)              \
  X(UNMAP, unmap)          \
  X(PROTECT, protect)      \
  X(COPY_TEXT, copy_text)  \
  X(HOST_READ, host_read)
