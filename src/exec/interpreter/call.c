#include "exec/interpreter/call.h"

#include "exec/branch.h"
#include "exec/checks/fault.h"
#include "exec/checks/use.h"
#include "exec/memory/allocate.h"
#include "exec/tracing/waypoints.h"

#include <inttypes.h>
#include <string.h>

// The frames of our libc and kernel are larger than glibc's, and must not fill a small stack. They
// also need room to throw a stack overflow.
enum { RUNTIME_ALLOWANCE = 1 << 20 };

uint64_t stack_room(const struct exec *exec, const struct function *function) {
  bool has_allowance = function->in_runtime &&
                       (exec->thread->stack_size || fault_thrower(exec, FINDING_STACK_OVERFLOW));
  int64_t room = (int64_t)STACK_LIMIT - (int32_t)exec->thread->frame->stack_bytes +
                 (has_allowance ? RUNTIME_ALLOWANCE : 0);
  return room > 0 ? (uint64_t)room : 0;
}

struct stack_name stack_describe(const struct exec *exec) {
  struct stack_name name = {"the 8 MB stack"};
  if (exec->thread->coroutine)
    snprintf(name.text, sizeof name.text, "a coroutine's stack of %u bytes",
             exec->thread->stack_size);
  else if (exec->thread->stack_size)
    snprintf(name.text, sizeof name.text, "thread %u's stack of %u KB", exec->thread->number,
             exec->thread->stack_size >> 10);
  return name;
}

const char *why_overflow_is_unseen(const struct exec *exec) {
  return exec->thread->coroutine ? "no sanitizer guards the end of a coroutine's stack" : NULL;
}

static uint32_t shape_count(const struct exec *exec, uint32_t shape) {
  return exec->program->shapes.at[shape].count;
}

// The running instruction's operand, for a receiver that expects that shape. A missing one is
// unset, unless that has been reported already.
static struct value adapted(struct exec *exec, uint32_t index, uint32_t shape, bool fits) {
  unsigned width = program_widths(exec->program, shape)[index];
  if (index >= exec->at->width)
    return fits ? value_unset(exec->terms, width)
                : value_from(exec->terms, term_zeros(exec->terms, width), TERM_NONE, ORIGIN_NONE);
  return value_resize(exec->terms, exec_argument(exec, index),
                      program_widths(exec->program, exec->at->c)[index], width);
}

static term_t is_among(struct exec *exec, term_t address, uint32_t first_key, uint32_t last_key) {
  return term_within(exec->terms, address, function_address(first_key), function_address(last_key));
}

// An input could lead to any function that is linked, and only the reachable ones count.
static term_t is_reachable_function(struct exec *exec, term_t address) {
  const struct program *program = program_outline(exec->program);
  term_t among = TERM_FALSE;
  for (uint32_t i = 0, first = 0; i < program->functions.count; i++) {
    const struct function *function = &program->functions.at[i], *next = function + 1;
    if (function->is_unreachable || function->key)
      first = i + 1;
    else if (i + 1 == program->functions.count || next->is_unreachable || next->key)
      among = term_or(exec->terms, among, is_among(exec, address, first, i));
    if (function->key && function->key != KEY_NONE)
      among = term_or(exec->terms, among, is_among(exec, address, function->key, function->key));
  }
  return among;
}

static term_t is_function(struct exec *exec, term_t address, bool is_input) {
  term_t misalignment = term_with(exec->terms, TERM_AND, address, FUNCTION_STRIDE - 1);
  return term_and(exec->terms,
                  is_input && !term_is_constant(exec->terms, address)
                      ? is_reachable_function(exec, address)
                      : is_among(exec, address, 0, program_key_count(exec->program) - 1),
                  term_with(exec->terms, TERM_EQ, misalignment, 0));
}

static bool check_callee(struct exec *exec, struct value given, term_t address, bool is_input) {
  term_t invalid = term_not(exec->terms, is_function(exec, address, is_input));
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
  if (!ALL_AGREE(exec, resolves, given, POINTER_CALLED))
    return NULL;
  bool is_input = may_hold(
      exec, term_is_not(exec->terms, term_with(exec->terms, TERM_AND, address, 7), 0), EFFORT_FULL);
  if (!check_callee(exec, given, address, is_input))
    return NULL;
  if (is_input)
    note_unpredictable(exec, TERM_TRUE, "it uses an input as an address");
  const struct function *callee = program_function_at(exec->program, split(exec, address));
  if (!callee)
    lose(exec, LOSS_UNSUPPORTED, "a call of an address between functions");
  return callee;
}

static const char *class_of(const struct shape *shape, uint32_t index) {
  return index < 31 && shape->floats >> index & 1 ? "floating-point" : "integer";
}

// Says how the running call does not fit its callee; false if it does. More arguments do no harm.
static bool find_misfit(const struct exec *exec, const struct function *callee, char *text,
                        size_t size) {
  const struct program *program = exec->program;
  const struct shape *passed = &program->shapes.at[exec->at->c];
  const struct shape *taken = &program->shapes.at[callee->parameters];
  uint32_t given = passed->count - !!(passed->floats & SHAPE_VARIADIC);
  uint32_t needed = taken->count - !!(taken->floats & SHAPE_VARIADIC);
  for (uint32_t i = 0; i < min_u64(given, needed); i++) {
    uint32_t from = program_widths(program, exec->at->c)[i];
    uint32_t to = program_widths(program, callee->parameters)[i];
    if (from != to || strcmp(class_of(passed, i), class_of(taken, i)) != 0)
      return snprintf(text, size, "is passed a %u-bit %s value where it takes a %u-bit %s one",
                      from, class_of(passed, i), to, class_of(taken, i));
  }
  if (given < needed)
    return snprintf(text, size, "is passed %u value%s, but takes %u", given, given == 1 ? "" : "s",
                    needed);
  return taken->floats & ~passed->floats & SHAPE_VARIADIC &&
         snprintf(text, size, "is passed a fixed list of arguments, but is variadic");
}

// libc ignores many a result, such as a thread's, so only the user's own calls count.
static bool has_wrong_result(const struct exec *exec, const struct function *callee) {
  return callee->results != exec->at->extra && exec->at->flags & FLAG_INDIRECT &&
         shape_count(exec, exec->at->extra) && !exec->thread->frame->function->in_runtime &&
         (!shape_count(exec, callee->results) ||
          *program_widths(exec->program, callee->results) !=
              *program_widths(exec->program, exec->at->extra));
}

// libc's own definitions differ in harmless ways from the declarations in glibc's headers. And
// makecontext passes words, whatever a coroutine takes.
static bool check_arguments(struct exec *exec, const struct function *callee, bool *fits) {
  char misfit[120];
  *fits = true;
  if (!(exec->at->flags & FLAG_CHECKED) || callee->in_runtime ||
      (exec->thread->coroutine && !exec->thread->frame->call))
    return true;
  bool goes_on = !(exec->program->shapes.at[callee->parameters].floats & SHAPE_VARIADIC);
  if (has_wrong_result(exec, callee)) {
    snprintf(misfit, sizeof misfit, "is called for a result of a type that it does not return");
    goes_on &= shape_count(exec, callee->results) != 0;
  } else if (callee->parameters == exec->at->c ||
             !find_misfit(exec, callee, misfit, sizeof misfit)) {
    return true;
  }
  *fits = false;
  struct fault fault = {.kind = FINDING_INVALID_CALL,
                        .goes_on = goes_on,
                        .unconfirmable = "UBSan checks only the user's own calls through pointers"};
  if (!user_location(exec)) // libc calls it for a new thread, or at exit
    fault.culprit = callee->entry;
  fault.notes[0] =
      (struct fault_note){"it is defined here", exec->program->code_locations.at[callee->entry]};
  note_unpredictable(exec, TERM_TRUE, "it calls a function through a wrong type");
  return !fault_find(exec, &fault, TERM_TRUE) ||
         fault_report(exec, &fault, "%s %s", callee->name, misfit);
}

bool call(struct exec *exec) {
  const struct function *callee = find_callee(exec);
  if (!callee)
    return false;
  if (!program_lower(exec->program, callee))
    return lose(exec, LOSS_UNDEFINED_FUNCTION, callee->name);
  coverage_renew_handler(exec, exec->at); // it may be the fast one, now that the callee has code
  bool fits;
  if (!check_arguments(exec, callee, &fits))
    return false;
  struct thread next = *exec->thread;
  if (callee->stack_bytes > stack_room(exec, callee)) {
    struct fault fault = {.kind = FINDING_STACK_OVERFLOW,
                          .unconfirmable = why_overflow_is_unseen(exec)};
    return fault_find(exec, &fault, TERM_TRUE) &&
           fault_report(exec, &fault, "the calls are too deep for %s", stack_describe(exec).text);
  }
  // A feature that watches the call waits for its return.
  bool jumps = call_jumps(exec->thread, exec->at, callee) && !(exec->at->flags & FLAG_WATCHED);
  if (jumps)
    release_stack(exec, 0);
  frame_enter(exec->pool, &next, exec->at, callee);
  for (uint32_t i = 0; i < shape_count(exec, callee->parameters); i++)
    next.frame->registers[i] = adapted(exec, i, callee->parameters, fits);
  next.next = exec->program->code.at + callee->entry;
  *exec->thread = next;
  if (jumps)
    thread_drop_caller(exec->pool, exec->thread);
  return true;
}

struct value *call_guest(struct exec *exec, const struct function *function) {
  program_lower(exec->program, function);
  struct frame *frame = frame_enter(exec->pool, exec->thread, exec->at, function);
  exec->thread->next = exec->program->code.at + function->entry;
  return frame->registers;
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
    results[i] = adapted(exec, i, caller->extra, true);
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
