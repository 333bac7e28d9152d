// The ways of leaving many calls at once: longjmp, and throwing an exception.
#include "compiler/unwind.h"
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/allocate.h"
#include "exec/memory/block.h"
#include "exec/memory/transfer.h"

// What a jmp_buf starts with.
struct context {
  uint32_t serial;
  uint32_t offset; // of the instruction in its function
  uint32_t stack_mark;
};

static bool builtin_setjmp(struct exec *exec) {
  struct value buffer = exec_argument(exec, 0);
  TELL(exec, side_effect);
  struct block block;
  if (!block_check(exec, buffer, value_word(sizeof(struct context)), ACCESS_WRITE, &block))
    return false;
  struct frame *frame = exec->thread->frame;
  if (!frame->serial)
    frame->serial = ++exec->state->past.serials;
  struct context context = {frame->serial, exec_index(exec, exec->at) - frame->function->entry,
                            stack_mark(exec)};
  object_write_bytes(&exec->pager, own_object(exec, block.object), block.offset,
                     (const uint8_t *)&context, sizeof context);
  return give(exec, value_word(0));
}

static bool can_resume(struct exec *exec, const struct context *context) {
  const struct frame *frame = exec->thread->frame;
  while (frame && frame->serial != context->serial)
    frame = frame->caller;
  if (!frame || !context->serial ||
      context->offset >= frame->function->end - frame->function->entry)
    return false;
  const struct instruction *saved =
      &exec->program->code.at[frame->function->entry + context->offset];
  return calls_builtin(exec, saved, builtin_setjmp);
}

static bool builtin_longjmp(struct exec *exec) {
  struct value buffer = exec_argument(exec, 0), result = exec_argument(exec, 1);
  TELL(exec, side_effect);
  struct block block;
  if (!block_check(exec, buffer, value_word(sizeof(struct context)), ACCESS_READ, &block))
    return false;
  uint32_t words[3];
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    struct value word = object_read(&exec->pager, block.object, block.offset + 4 * i, 4);
    if (value_is_term(word) && !word.shadow)
      word = value_from(exec->terms, before_concretizing(exec, word.term), TERM_NONE, ORIGIN_NONE);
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
  struct instruction *saved =
      &exec->program->code.at[thread->frame->function->entry + context.offset];
  if (saved->extra)
    *exec_operand(exec, saved->result) = result;
  thread->next = saved + 1;
  return false;
}

static bool has_handler(const struct exec *exec, const struct frame *frame,
                        const struct instruction *at) {
  return exec_index(exec, at) + 1 < frame->function->end && at[1].op == OP_UNWIND;
}

// What is thrown is the guest's own matter. It keeps that where its handlers can find it.
static bool builtin_throw(struct exec *exec) {
  struct thread *thread = exec->thread;
  const struct instruction *at = exec->at;
  unsigned calls = 0;
  for (const struct frame *frame = thread->frame; !has_handler(exec, frame, at);
       frame = frame->caller, calls++)
    if (!(at = frame->call))
      return fault_if(exec, FINDING_ABORT, TERM_TRUE,
                      "an exception is thrown that nothing catches");
  TELL(exec, side_effect);
  for (; calls; calls--) {
    release_stack(exec, 0);
    thread_pop(exec->pool, thread);
  }
  thread->next = exec->program->code.at + at[1].c;
  return false;
}

// A handler that catches starts with this, and its arguments are its clauses.
static bool builtin_clauses(struct exec *exec) {
  (void)exec;
  return true;
}

struct pad {
  const struct instruction *clauses; // NULL if there is no such pad
  const struct frame *frame;
};

static struct pad find_pad(struct exec *exec, uint64_t number) {
  const struct instruction *at = exec->at;
  for (const struct frame *frame = exec->thread->frame; at; at = frame->call, frame = frame->caller)
    if (has_handler(exec, frame, at) &&
        calls_builtin(exec, &exec->program->code.at[at[1].c], builtin_clauses) && !number--)
      return (struct pad){&exec->program->code.at[at[1].c], frame};
  return (struct pad){0};
}

static bool builtin_clause(struct exec *exec) {
  const struct instruction *clauses = find_pad(exec, concrete_argument(exec, 0)).clauses;
  uint64_t index = concrete_argument(exec, 1);
  TELL(exec, side_effect);
  if (!clauses || index >= clauses->width)
    return give(exec, value_word(clauses ? CLAUSES_END : CLAUSES_NO_PAD));
  return give(exec, *exec_operand(exec, exec->program->operands.at[clauses->b + index]));
}

static bool builtin_pad_is_users(struct exec *exec) {
  struct pad pad = find_pad(exec, concrete_argument(exec, 0));
  const struct program *program = exec->program;
  bool is_users = false;
  TELL(exec, side_effect);
  for (const struct instruction *at = pad.clauses; at && !is_users;
       at = pad.frame->call, pad.frame = pad.frame->caller)
    is_users = program_user_location(program, program->code_locations.at[exec_index(exec, at)]);
  return give(exec, value_word(is_users));
}

const struct builtin context_builtins[] = {
    BUILTIN(setjmp),
    BUILTIN(longjmp),
    BUILTIN(throw),
    BUILTIN(clauses),
    BUILTIN(clause),
    BUILTIN(pad_is_users),
    {0},
};
