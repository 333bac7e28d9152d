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
  uint32_t coroutine;
};

// The frame is at that instruction.
static bool save_context(struct exec *exec, struct frame **holder, const struct instruction *at) {
  struct value buffer = exec_argument(exec, 0);
  TELL(exec, side_effect);
  struct block block;
  if (!block_check(exec, buffer, value_word(sizeof(struct context)), ACCESS_WRITE, &block))
    return false;
  if (!(*holder)->serial)
    frame_own(exec->pool, holder)->serial = ++exec->state->past.serials;
  const struct frame *frame = *holder;
  struct context context = {frame->serial, exec_index(exec, at) - frame->function->entry,
                            stack_mark(exec, frame), exec->thread->coroutine};
  object_write_bytes(&exec->pager, own_object(exec, block.object), block.offset,
                     (const uint8_t *)&context, sizeof context);
  return give(exec, value_word(0));
}

static bool builtin_setjmp(struct exec *exec) {
  return save_context(exec, &exec->thread->frame, exec->at);
}

static bool builtin_save_caller(struct exec *exec) {
  return save_context(exec, &exec->thread->frame->caller, exec->thread->frame->call);
}

// Where the context was saved, if that is on the running stack; or NULL.
static struct instruction *saved_place(struct exec *exec, const struct context *context) {
  const struct frame *frame = frame_with_serial(exec->thread->frame, context->serial);
  if (!frame || context->offset >= frame->function->end - frame->function->entry)
    return NULL;
  struct instruction *saved = &exec->program->code.at[frame->function->entry + context->offset];
  return saved->op == OP_CALL || calls_builtin(exec, saved, builtin_setjmp) ? saved : NULL;
}

static bool read_context(struct exec *exec, struct value buffer, struct context *context) {
  struct block block;
  if (!block_check(exec, buffer, value_word(sizeof *context), ACCESS_READ, &block))
    return false;
  uint32_t words[4];
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    struct value word = object_read(&exec->pager, block.object, block.offset + 4 * i, 4);
    if (value_is_term(word) && !word.shadow)
      word = value_from(exec->terms, before_concretizing(exec, word.term), TERM_NONE, ORIGIN_NONE);
    words[i] = value_is_term(word) ? 0 : (uint32_t)word.bits;
  }
  *context = (struct context){words[0], words[1], words[2], words[3]};
  return true;
}

// With a value of 0, it is setcontext that jumps.
static bool builtin_longjmp(struct exec *exec) {
  struct value result = exec_argument(exec, 1);
  struct thread *thread = exec->thread;
  struct context context;
  TELL(exec, side_effect);
  if (!read_context(exec, exec_argument(exec, 0), &context))
    return false;
  if (context.coroutine != thread->coroutine)
    TELL(exec, leaves_stack, context.coroutine, context.serial);
  if (exec->state->ending)
    return false;
  struct instruction *saved = saved_place(exec, &context);
  if (!saved) {
    struct fault fault = {.kind = FINDING_INVALID_CALL,
                          .unconfirmable = "no sanitizer checks where longjmp or setcontext goes"};
    return fault_find(exec, &fault, TERM_TRUE) &&
           fault_report(exec, &fault, "%s",
                        result.bits || result.tag
                            ? "longjmp to a buffer that no running function has set"
                            : "a context is resumed whose function has returned or lost its stack");
  }
  const struct instruction *left = NULL;
  while (thread->frame->serial != context.serial) {
    left = thread->frame->call;
    release_stack(exec, 0);
    thread_pop(exec->pool, thread);
  }
  // Only then has the function kept all its registers for a second return.
  if (saved != left && (!program_returns_twice(exec->program, saved) ||
                        (saved->op == OP_CALL && thread->frame->function->is_lifted)))
    return lose(exec, LOSS_UNSUPPORTED,
                "a second return to machine code, or through a pointer, from saving a context");
  release_stack(exec, context.stack_mark);
  for (uint32_t i = 0; i < exec->program->shapes.at[saved->extra].count; i++)
    thread->frame->registers[operand_index(saved->result) + i] = result;
  thread->next = saved + 1;
  return false;
}

static bool has_handler(const struct exec *exec, const struct frame *frame,
                        const struct instruction *at) {
  return exec_index(exec, at) + 1 < frame->function->end && at[1].op == OP_UNWIND;
}

// Goes to the nearest handler, unless the frame with that serial, or the stack's end, comes first.
static bool go_to_handler(struct exec *exec, uint32_t serial) {
  struct thread *thread = exec->thread;
  const struct instruction *at = exec->at;
  unsigned calls = 0;
  TELL(exec, side_effect);
  for (const struct frame *frame = thread->frame; !has_handler(exec, frame, at);
       frame = frame->caller, calls++)
    if (!(at = frame->call) || (serial && frame->caller->serial == serial))
      return false;
  for (; calls; calls--) {
    release_stack(exec, 0);
    thread_pop(exec->pool, thread);
  }
  thread->next = exec->program->code.at + at[1].c;
  return true;
}

// What is thrown is the guest's own matter. It keeps that where its handlers can find it.
static bool builtin_throw(struct exec *exec) {
  return !go_to_handler(exec, 0) &&
         fault_if(exec, FINDING_ABORT, TERM_TRUE, "an exception is thrown that nothing catches");
}

// The handler starts with a call of `caught`, which is skipped, and gets the argument as its
// result.
static bool builtin_throw_value(struct exec *exec) {
  struct value thrown = exec_argument(exec, 0);
  if (!go_to_handler(exec, 0))
    return fault_if(exec, FINDING_ABORT, TERM_TRUE, "an exception is thrown that nothing catches");
  *exec_operand(exec, exec->thread->next++->result) = thrown;
  return false;
}

static bool builtin_throw_before(struct exec *exec) {
  struct context context;
  return read_context(exec, exec_argument(exec, 0), &context) &&
         !go_to_handler(exec, context.serial);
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
    BUILTIN(setjmp),       BUILTIN(save_caller),
    BUILTIN(longjmp),      BUILTIN(throw),
    BUILTIN(throw_before), BUILTIN(clauses),
    BUILTIN(clause),       BUILTIN(pad_is_users),
    BUILTIN(throw_value),  {0},
};
