// __builtin_frame_address and __builtin_return_address. Frames are not in memory, so a frame's
// address lies in a variable that cannot be read, as far down as the native stack would reach.
#include "kernel/engine_calls.h"

#include "engine.h"
#include "kernel/tables.h"

#define UNPREDICTABLE "it takes the address of a frame, or a return address"

void *__tine_llvm_frameaddress_p0(unsigned level) {
  __tine_unpredictable(UNPREDICTABLE);
  long depth = __tine_frame_depth(level + 1);
  return depth < 0 ? NULL : __tine_frames + FRAMES_BYTES - depth;
}

void *__tine_llvm_returnaddress(unsigned level) {
  __tine_unpredictable(UNPREDICTABLE);
  return (void *)__tine_return_address(level + 1);
}
