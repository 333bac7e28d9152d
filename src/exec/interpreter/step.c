#include "exec/interpreter/step.h"

#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/checks.h"
#include "exec/checks/fault.h"
#include "exec/checks/overread.h"
#include "exec/checks/pointers.h"
#include "exec/checks/use.h"
#include "exec/interpreter/call.h"
#include "exec/interpreter/operate.h"
#include "exec/memory/allocate.h"
#include "exec/memory/transfer.h"
#include "exec/tracing/profiler.h"

struct value step_address(struct exec *exec, const struct instruction *at) {
  struct value pointer = *exec_operand(exec, at->a);
  uint64_t offset = (uint64_t)(int32_t)at->c;
  if (!pointer.tag && !pointer.bits)
    pointer.tag = ORIGIN_NULL;
  if (at->flags & FLAG_FIELD)
    pointer = subobject_after_field(exec, pointer, offset);
  if (!value_is_term(pointer))
    pointer.bits = (pointer.bits + offset) & width_mask(exec->pointer_width);
  else if (offset)
    pointer.term = term_with(exec->terms, TERM_ADD, pointer.term, offset);
  return pointer;
}

static uint32_t bytes_in(unsigned width) { return (width + 7) / 8; }

static bool step_load(struct exec *exec, const struct instruction *at, struct value *result) {
  struct value pointer = step_address(exec, at);
  if (at->flags & (FLAG_READS_VECTOR | FLAG_READS_AHEAD) && reads_ahead(exec, pointer))
    return load_ahead(exec, pointer, result);
  if (!load(exec, pointer, bytes_in(at->width), result) || !check_alignment(exec, pointer))
    return false;
  *result = value_resize(exec->terms, *result, 8 * bytes_in(at->width), at->width);
  return true;
}

static bool step_store(struct exec *exec, const struct instruction *at) {
  struct value value = use_poison(exec, *exec_operand(exec, at->b));
  struct value pointer = step_address(exec, at);
  return store(exec, pointer, bytes_in(at->width),
               value_resize(exec->terms, value, at->width, 8 * bytes_in(at->width))) &&
         check_alignment(exec, pointer);
}

static bool step_narrow(struct exec *exec, const struct instruction *at, struct value *result) {
  struct value pointer = *exec_operand(exec, at->a);
  uint64_t size = exec_operand(exec, at->b)->bits;
  if (!ALL_AGREE(exec, limits, pointer, size))
    return false;
  *result = size ? subobject_narrow(exec, pointer, size, at) : subobject_widen(exec, pointer);
  return true;
}

static struct value frozen(struct exec *exec, struct value value) {
  return value_is_term(value) ? value_from(exec->terms, value.term, TERM_NONE, value_origin(value))
                              : value;
}

bool step_compute(struct exec *exec, const struct instruction *at, struct value *result) {
  if (at->op == OP_STACK_SAVE) {
    *result = value_word(exec->thread->frame->stack_bytes);
    return true;
  }
  struct value a = *exec_operand(exec, at->a);
  switch (at->op) {
  case OP_MOVE:
    *result = a;
    if (at->extra == MOVE_THREAD_LOCAL)
      TELL(exec, thread_local, result);
    return true;
  case OP_FREEZE: *result = frozen(exec, a); return true;
  case OP_NARROW: return step_narrow(exec, at, result);
  case OP_LOAD: return step_load(exec, at, result);
  case OP_ALLOCA: return allocate_on_stack(exec, a, result);
  case OP_SELECT:
    *result = select_value(exec, *exec_operand(exec, at->c), a, *exec_operand(exec, at->b));
    return true;
  case OP_TRUNCATE:
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND: return operate(exec, a, a, result);
  default: return operate(exec, a, *exec_operand(exec, at->b), result);
  }
}

static bool choose(struct exec *exec, struct value subject) {
  return exec->at->op == OP_SWITCH ? switch_on(exec, subject) : branch_on(exec, subject);
}

static bool step_choice(struct exec *exec, struct value subject) {
  if (exec->state->ending) // by the comparison
    return false;
  if (!value_is_term(subject))
    return choose(exec, subject);
  if (!ALL_AGREE(exec, branch, subject))
    return !exec->state->ending;
  size_t first_fork = exec->forks->count;
  TELL(exec, branching);
  choose(exec, subject);
  TELL(exec, branched, first_fork);
  return !exec->state->ending;
}

static bool step_branch(struct exec *exec, const struct instruction *at) {
  enum opcode op = at->op == OP_BRANCH_EQ ? OP_EQ : at->op == OP_BRANCH_ULT ? OP_ULT : OP_SLT;
  struct value a = *exec_operand(exec, at->a), b = *exec_operand(exec, at->b);
  return (!(at->flags & FLAG_CHECKED) || check_pair(exec, a, b)) &&
         step_choice(exec, compare(exec, op, a, b));
}

static bool run_instruction(struct exec *exec) {
  struct instruction *at = exec->at;
  switch (at->op) {
  case OP_JUMP: exec->thread->next = exec->program->code.at + at->c; return true;
  case OP_BRANCH_EQ:
  case OP_BRANCH_ULT:
  case OP_BRANCH_SLT: return step_branch(exec, at);
  case OP_SWITCH: return step_choice(exec, *exec_operand(exec, at->a));
  case OP_CALL:
    return at->flags & FLAG_WATCHED && !ALL_AGREE(exec, watched_call) ? !exec->state->ending
                                                                      : call(exec);
  case OP_RETURN: return leave(exec);
  case OP_BUILTIN:
    if (!builtin_of(exec, at)->run(exec))
      return false;
    break;
  case OP_FAULT: return fault_if(exec, at->a, TERM_TRUE, exec->program->messages.at[at->b]);
  case OP_UNSUPPORTED: return lose(exec, LOSS_UNSUPPORTED, exec->program->messages.at[at->b]);
  case OP_UNWIND: break;
  case OP_STACK_RESTORE: restore_stack(exec, (uint32_t)exec_operand(exec, at->a)->bits); break;
  case OP_SCOPE_END: end_scope(exec, value_origin(*exec_operand(exec, at->a))); break;
  case OP_CHECK:
    if (at->flags & FLAG_CHECKED && !run_check(exec))
      return false;
    break;
  case OP_STORE:
    if (!step_store(exec, at))
      return false;
    break;
  default: {
    struct value result;
    if (!step_compute(exec, at, &result) || exec->state->ending)
      return false;
    *exec_operand(exec, at->result) = result;
  }
  }
  exec->thread->next = at + 1;
  return true;
}

bool step(struct exec *exec) {
  enum { STEP_INSTRUCTIONS = 8 };
  exec->steps++;
  if (UNLIKELY(state_is(exec->state, STATE_TRIAL)))
    exec->budget -= exec->options.step_cost;
  if (exec->profile.is_on) {
    exec->profile.is_stale = false;
    profile_enter(exec, exec_index(exec, exec->at));
    profile_add_work(exec, STEP_INSTRUCTIONS);
  }
  bool goes_on = ALL_AGREE(exec, before_step) && run_instruction(exec);
  TELL(exec, after_step, goes_on);
  return goes_on || !exec->state->ending;
}

static bool substitute(struct exec *exec, operand which) {
  struct value *value = exec_operand(exec, which);
  if (!value_is_term(*value) || value->shadow || operand_is_constant(which))
    return false;
  term_t simpler = solver_substitute(exec->solver, exec->state->path, value->term);
  if (simpler == value->term)
    return false;
  *value = value_from(exec->terms, simpler, TERM_NONE, value_origin(*value));
  exec->counters->substitutions++;
  return true;
}

bool substitute_operands(struct exec *exec) {
  const struct instruction *at = exec->at;
  bool reads_two = (at->op >= OP_ADD && at->op <= OP_SLE) || at->op == OP_INDEX ||
                   at->op == OP_STORE || at->op == OP_CHECK ||
                   (at->op >= OP_BRANCH_EQ && at->op <= OP_BRANCH_SLT);
  bool reads_one = (at->op >= OP_POPCOUNT && at->op <= OP_SIGN_EXTEND) || at->op == OP_LOAD ||
                   at->op == OP_SWITCH;
  if (!exec->options.substitutes || !(reads_one || reads_two))
    return false;
  bool changed = substitute(exec, at->a);
  return (reads_two && substitute(exec, at->b)) || changed;
}
