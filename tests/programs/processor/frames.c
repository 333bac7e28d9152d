// An interpreter measures its stack with frame addresses, and so never overflows it.
// variants: -O0 | -m32
#include <stdint.h>
#include <tine.h>

static uintptr_t limit;

static int descend(void) {
  volatile char locals[200];
  locals[0] = 1;
  return (uintptr_t)__builtin_frame_address(0) < limit ? 0 : descend() + locals[0];
}

static void *caller(void) { return __builtin_return_address(0); }

int main(void) {
  limit = (uintptr_t)__builtin_frame_address(0) - (64 << 10);
  int depth = descend();
  tine_assert(depth > 100 && depth < 330);
  void *first = caller(), *second = caller();
  tine_assert(first && first != second);
}
