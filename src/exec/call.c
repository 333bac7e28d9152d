// Calls and returns in full generality, and setjmp and longjmp.
//
// C programs call through mismatched types and get away with it, so values are resized to what the
// other side expects, as registers would be; a missing argument is unset.
#include "exec/executor.h"
#include "exec/promise.h"

#include <inttypes.h>
#include <string.h>

static uint32_t shape_count(const struct exec *exec, uint32_t shape) {
  return exec->program->shapes.at[shape].count;
}

// The running instruction's operand, for a receiver that expects that shape.
static struct value adapted(struct exec *exec, uint32_t index, uint32_t shape) {
  unsigned width = program_widths(exec->program, shape)[index];
  if (index >= exec->at->width)
    return value_unset(exec->terms, width);
  return value_resize(exec->terms, exec_argument(exec, index),
                      program_widths(exec->program, exec->at->c)[index], width);
}

static term_t is_function(struct exec *exec, term_t address) {
  uint64_t last = function_address((uint32_t)exec->program->functions.count - 1);
  term_t misalignment = term_with(exec->terms, TERM_AND, address, FUNCTION_STRIDE - 1);
  return term_and(exec->terms, term_within(exec->terms, address, FUNCTION_BASE, last),
                  term_with(exec->terms, TERM_EQ, misalignment, 0));
}

static bool check_callee(struct exec *exec, struct value given, term_t address) {
  term_t invalid = term_not(exec->terms, is_function(exec, address));
  struct fault fault = {.kind = FINDING_INVALID_CALL};
  if (!drop_after_unset(exec, given, invalid))
    return false;
  if (!fault_find(exec, &fault, invalid))
    return true;
  fault_prefer(exec, &fault, term_with(exec->terms, TERM_EQ, address, 0));
  uint64_t target = fault_value(exec, &fault, address);
  return target ? fault_report(exec, &fault, "call of address 0x%" PRIx64 ", which is no function",
                               target)
                : fault_report(exec, &fault, "call through a null pointer");
}

// NULL if the state has ended.
static const struct function *find_callee(struct exec *exec) {
  if (!(exec->at->flags & FLAG_INDIRECT))
    return &exec->program->functions.at[exec->at->a];
  struct value given = *exec_operand(exec, exec->at->a);
  if (!value_is_term(given) && program_function_at(exec->program, given.bits))
    return program_function_at(exec->program, given.bits);
  term_t address =
      value_term(exec->terms, use_value(exec, given, "is called"), exec->pointer_width);
  if (!native_refuse(exec, given, "calling a function that a native library pointed to"))
    return NULL;
  bool is_input = may_hold(
      exec, term_is_not(exec->terms, term_with(exec->terms, TERM_AND, address, 7), 0), EFFORT_FULL);
  if (!check_callee(exec, given, address))
    return NULL;
  if (is_input)
    note_unpredictable(exec, TERM_TRUE, "it uses an input as an address");
  return program_function_at(exec->program, split(exec, address));
}

bool call(struct exec *exec) {
  const struct function *callee = find_callee(exec);
  if (!callee)
    return false;
  if (callee->signature)
    return promises_keep_arguments(exec) && native_call(exec, callee);
  if (!callee->entry)
    return lose(exec, LOSS_UNDEFINED_FUNCTION, callee->name);
  struct thread next = *exec->thread;
  if (next.frame->stack_bytes + callee->stack_bytes > STACK_LIMIT)
    return fault_if(exec, FINDING_STACK_OVERFLOW, TERM_TRUE,
                    "the calls are too deep for the 8 MB stack");
  frame_enter(exec->pool, &next, exec->at, callee);
  for (uint32_t i = 0; i < shape_count(exec, callee->parameters); i++)
    next.frame->registers[i] = adapted(exec, i, callee->parameters);
  next.next = exec->program->code.at + callee->entry;
  *exec->thread = next;
  return true;
}

// The status that main returns is output, and this is the last place in the user's code to say so.
static bool returns_from_main(const struct exec *exec) {
  const struct frame *frame = exec->thread->frame;
  return !frame->function->in_runtime && frame->caller->function->in_runtime &&
         strcmp(frame->function->name, "main") == 0;
}

bool leave(struct exec *exec) {
  struct thread *thread = exec->thread;
  struct instruction *caller = thread->frame->call;
  uint32_t count = shape_count(exec, caller->extra);
  struct value few[4], *results = count <= COUNT_OF(few) ? few : xcalloc(count, sizeof *results);
  for (uint32_t i = 0; i < count; i++)
    results[i] = adapted(exec, i, caller->extra);
  if (count && value_is_term(results[0]) && returns_from_main(exec)) {
    if (!exec->at->width)
      note_unpredictable(exec, TERM_TRUE, "its main returns no status");
    results[0] =
        exec->at->width ? use_value(exec, results[0], "is the exit status") : value_word(0);
  }
  release_stack(exec, 0);
  thread_pop(exec->pool, thread);
  for (uint32_t i = 0; i < count; i++)
    thread->frame->registers[operand_index(caller->result) + i] = results[i];
  if (results != few)
    free(results);
  thread->next = caller + 1;
  return true;
}

// What a jmp_buf starts with.
struct context {
  uint32_t serial, instruction, stack_mark;
};

bool save_context(struct exec *exec, struct value buffer) {
  struct block block;
  if (!block_check(exec, buffer, value_word(sizeof(struct context)), ACCESS_WRITE, &block))
    return false;
  struct frame *frame = exec->thread->frame;
  if (!frame->serial)
    frame->serial = ++exec->state->serials;
  struct context context = {frame->serial, exec_index(exec, exec->at), stack_mark(frame)};
  object_write_bytes(&exec->pager, own_object(exec, block.object), block.offset,
                     (const uint8_t *)&context, sizeof context);
  return true;
}

static bool can_resume(const struct exec *exec, const struct context *context) {
  const struct frame *frame = exec->thread->frame;
  while (frame && frame->serial != context->serial)
    frame = frame->caller;
  if (!frame || !context->serial || context->instruction < frame->function->entry ||
      context->instruction >= frame->function->end)
    return false;
  const struct instruction *saved = &exec->program->code.at[context->instruction];
  return saved->op == OP_BUILTIN && saved->a == BUILTIN_SETJMP;
}

bool restore_context(struct exec *exec, struct value buffer, struct value result) {
  struct block block;
  if (!block_check(exec, buffer, value_word(sizeof(struct context)), ACCESS_READ, &block))
    return false;
  uint32_t words[3];
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    struct value word = object_read(&exec->pager, block.object, block.offset + 4 * i, 4);
    if (value_is_term(word) && !word.shadow)
      word = value_from(exec->terms, merge_undo(exec, word.term), TERM_NONE, ORIGIN_NONE);
    words[i] = value_is_term(word) ? 0 : (uint32_t)word.bits;
  }
  struct context context = {words[0], words[1], words[2]};
  if (!can_resume(exec, &context)) {
    struct fault fault = {.kind = FINDING_INVALID_CALL,
                          .unconfirmable = "no sanitizer checks where longjmp goes"};
    return fault_find(exec, &fault, TERM_TRUE) &&
           fault_report(exec, &fault, "longjmp to a buffer that no running function has set");
  }
  struct thread *thread = exec->thread;
  while (thread->frame->serial != context.serial) {
    release_stack(exec, 0);
    thread_pop(exec->pool, thread);
  }
  release_stack(exec, context.stack_mark);
  struct instruction *saved = &exec->program->code.at[context.instruction];
  if (saved->extra)
    *exec_operand(exec, saved->result) = result;
  thread->next = saved + 1;
  return true;
}
