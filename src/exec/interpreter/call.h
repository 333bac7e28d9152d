// Calls and returns in full generality.
//
// A path goes on after a call through a wrong type, so values are resized to what the other side
// expects, as registers would be.
#pragma once
#include "exec/executor.h"

bool call(struct exec *exec);
// Has the running instruction call a function of the runtime instead of doing its own work. Returns
// the registers for its parameters. The function must not return in the usual way.
struct value *call_guest(struct exec *exec, const struct function *function);
bool leave(struct exec *exec);

struct stack_name {
  char text[64];
};

// The bytes that the function may still take from the running thread's stack.
uint64_t stack_room(const struct exec *exec, const struct function *function);
struct stack_name stack_describe(const struct exec *exec);
// Why a native run may go on after the running stack is full; NULL if it will not.
const char *why_overflow_is_unseen(const struct exec *exec);
