// The size of each thread's stack.
//
// Every stack is full when its frame's `stack_bytes`, read as signed, passes STACK_LIMIT. So a
// thread with another size starts its count at the difference, and a call needs no look at the
// thread.
#include "exec/threads/insides.h"

// The frames of our libc and kernel are larger than glibc's, and must not fill a small stack.
enum { RUNTIME_ALLOWANCE = 1 << 20 };

static uint32_t own_size(const struct exec *exec) {
  return exec->state->threads ? running_member(exec)->stack_size : 0;
}

uint32_t stack_start(struct frame *frame, uint64_t size) {
  uint32_t bytes = (uint32_t)min_u64(size, INT32_MAX);
  frame->stack_bytes += STACK_LIMIT - bytes;
  return bytes;
}

uint64_t stack_room(const struct exec *exec, const struct function *function) {
  int64_t room = (int64_t)STACK_LIMIT - (int32_t)exec->thread->frame->stack_bytes +
                 (function->in_runtime && own_size(exec) ? RUNTIME_ALLOWANCE : 0);
  return room > 0 ? (uint64_t)room : 0;
}

struct stack_name stack_describe(const struct exec *exec) {
  struct stack_name name = {"the 8 MB stack"};
  if (own_size(exec))
    snprintf(name.text, sizeof name.text, "thread %u's stack of %u KB",
             exec->state->threads->current, own_size(exec) >> 10);
  return name;
}
