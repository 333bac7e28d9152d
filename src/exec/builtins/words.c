// The builtins for code that has been lifted from a machine's, or that asks about the machine's
// stack.
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/memory/access.h"

// The upper half of the product of two words, which have signs if the third argument is 1.
static bool builtin_high_product(struct exec *exec) {
  struct terms *terms = exec->terms;
  bool is_signed = exec_argument(exec, 2).bits;
  term_t a = term_resize(terms, value_term(terms, exec_argument(exec, 0), 64), 128, is_signed);
  term_t b = term_resize(terms, value_term(terms, exec_argument(exec, 1), 64), 128, is_signed);
  return give_term(exec, term_extract(terms, term_binary(terms, TERM_MUL, a, b), 64, 64));
}

static bool concrete_high_product(struct exec *exec, const struct value *arguments,
                                  struct value *result) {
  (void)exec;
  uint64_t a = arguments[0].bits, b = arguments[1].bits;
  *result = value_word(arguments[2].bits ? (uint64_t)((__int128)(int64_t)a * (int64_t)b >> 64)
                                         : (uint64_t)((unsigned __int128)a * b >> 64));
  return true;
}

// How many bytes of its object lie from a concrete pointer on.
static bool concrete_room(struct exec *exec, const struct value *arguments, struct value *result) {
  const struct object *object = access_surely_right(exec, *arguments, 0, ACCESS_READ);
  *result = value_word(object ? object->address + object->least_size - arguments->bits : 0);
  return true;
}

static bool builtin_room(struct exec *exec) {
  struct value pointer =
      value_pointer(concrete_argument(exec, 0), value_origin(exec_argument(exec, 0)));
  return concrete_room(exec, &pointer, &pointer) && give(exec, pointer);
}

static bool builtin_may_hold(struct exec *exec) {
  term_t condition = term_is_not(exec->terms, argument_term(exec, 0, "decides this branch"), 0);
  TELL(exec, side_effect);
  return give(exec, value_word(may_hold(exec, condition, EFFORT_FULL)));
}

// The present function now takes so many bytes of the stack, which its next call will count.
static bool builtin_stack_depth(struct exec *exec) {
  uint64_t depth = concrete_argument(exec, 0);
  struct frame *frame = exec->thread->frame;
  const struct frame *caller = frame->caller;
  TELL(exec, side_effect);
  if (caller && depth < STACK_LIMIT) // a tail call has reused its caller's bytes
    frame->stack_bytes = caller->stack_bytes - caller->function->stack_bytes + (uint32_t)depth;
  return true;
}

// NULL if the stack is not so deep.
static const struct frame *frame_below(struct exec *exec) {
  uint64_t level = concrete_argument(exec, 0);
  const struct frame *frame = exec->thread->frame;
  TELL(exec, side_effect);
  for (; level && frame; level--)
    frame = frame->caller;
  return frame && frame->call ? frame : NULL;
}

// A thread starts its count at the difference between its stack's size and the usual one.
static bool builtin_frame_depth(struct exec *exec) {
  const struct frame *frame = frame_below(exec);
  uint32_t start = exec->thread->stack_size ? STACK_LIMIT - exec->thread->stack_size : 0;
  return give(exec, value_word(frame ? (frame->caller->stack_bytes - start) & -4U
                                     : width_mask(exec->pointer_width)));
}

static bool builtin_return_address(struct exec *exec) {
  const struct frame *frame = frame_below(exec);
  if (!frame)
    return give(exec, value_word(0));
  const struct function *caller = frame->caller->function;
  uint64_t call = digest_add(function_key(exec->program, caller),
                             (uint64_t)(frame->call - exec->program->code.at) - caller->entry);
  return give(exec, value_word(RETURN_BASE + call % RETURN_BASE / 4));
}

const struct builtin word_builtins[] = {
    CONCRETE_BUILTIN(high_product, .traits = BUILTIN_PURE),
    CONCRETE_BUILTIN(room, .traits = BUILTIN_PURE),
    BUILTIN(may_hold),
    BUILTIN(stack_depth),
    BUILTIN(frame_depth),
    BUILTIN(return_address),
    {0},
};
