// The threaded-dispatch loop. Each handler does its instruction for concrete operands, and leaves
// every other case to `step`.

// GCC would merge the handlers' dispatch jumps.
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse")
#endif

#include "exec/interpreter/interpret.h"

#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/interpreter/dispatch.h"
#include "exec/interpreter/handlers.h"
#include "exec/interpreter/operate.h"
#include "exec/interpreter/step.h"
#include "exec/jit/jit.h"
#include "exec/memory/allocate.h"
#include "exec/memory/concrete.h"
#include "exec/tracing/waypoints.h"

// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity)
bool interpret(struct exec *exec, bool stops_after_step) {
  static const void *const handlers[] = {
#define X(name) &&name,
      HANDLERS(X)
#undef X
  };
  struct instruction *const code = exec->program->code.at;
  const char *const constants = (const char *)exec->program->constants.at - 1;
  struct pager *const pager = &exec->pager;
  struct instruction *at = exec->thread->next;
  char *registers = (char *)exec->thread->frame->registers;
  int64_t budget = exec->budget;
  const struct value *a, *b;
  const struct function *callee;
  bool jumps;
  DISPATCH();

slow:
  exec->counters->instructions += (uint64_t)(exec->budget - budget);
  exec->budget = budget;
  exec->at = exec->thread->next = at;
  if (substitute_operands(exec))
    goto *handlers[exec->coverage.waypoints[at - code].handler];
  if (!step(exec) || exec->budget <= 0 || exec->request || stops_after_step ||
      atomic_load_explicit(exec->options.stop, memory_order_relaxed))
    return true;
  at = exec->thread->next;
  registers = (char *)exec->thread->frame->registers;
  budget = exec->budget;
  DISPATCH();

halt:
  exec->counters->instructions += (uint64_t)(exec->budget - budget);
  exec->budget = budget;
  exec->profile.is_stale = true;
  exec->thread->next = at;
  return false;

cover:
  if (!exec->coverage.waypoints[at - code].is_entry)
    goto pass;
enter: {
  exec->counters->instructions += (uint64_t)(exec->budget - budget - 1);
  exec->budget = budget + 1;
  exec->thread->next = at;
  bool has_passed = jit_run(exec);
  at = exec->thread->next;
  registers = (char *)exec->thread->frame->registers;
  budget = exec->budget - 1;
  if (has_passed)
    goto *handlers[exec->coverage.waypoints[at - code].handler];
  if (at->handler != HANDLER_watch)
    goto pass;
}
watch:
  exec->counters->instructions += (uint64_t)(exec->budget - budget);
  exec->budget = budget;
  exec->at = exec->thread->next = at;
  if (!ALL_AGREE(exec, arrives))
    return true;
  budget = exec->budget;
pass:
  goto *handlers[coverage_pass(exec, at)];
count:
  edges_count(exec, at);
  goto *handlers[handler_general(exec, at)];

move:
  a = OPERAND(at->a);
  SET(a->bits, a->tag);
freeze:
  a = OPERAND(at->a);
  SLOW_IF(value_is_term(*a));
  SET(a->bits, a->tag);
popcount:
  FETCH(true);
  SET((uint64_t)__builtin_popcountll(a->bits), 0);
leading_zeros:
  FETCH(true);
  SET(a->bits ? (uint64_t)__builtin_clzll(a->bits << at->shift) : at->width, 0);
trailing_zeros:
  FETCH(true);
  SET(a->bits ? (uint64_t)__builtin_ctzll(a->bits) : at->width, 0);
resize:
  a = OPERAND(at->a);
  SLOW_IF(value_is_term(*a) || (a->tag && exec->features.listeners->on.address_used));
  at->has_met_origin |= a->tag != 0;
  SET(MASKED(a->bits), origin_of_mixture(a->tag, 0));
sign_extend:
  a = OPERAND(at->a);
  SLOW_IF(value_is_term(*a));
  at->has_met_origin |= a->tag != 0;
  SET(MASKED(word_signed(a->bits, at->extra)), origin_of_mixture(a->tag, 0));
term_word:
  FETCH(false);
  SET(word_apply(at->c, at->extra, at->width, a->bits, b->bits, 0), 0);
select:
  b = OPERAND(at->c);
  SLOW_IF(value_is_term(*b));
  a = b->bits ? OPERAND(at->a) : OPERAND(at->b);
  SET(a->bits, a->tag);
index:
  a = OPERAND(at->a);
  b = OPERAND(at->b);
  SLOW_IF((a->tag | b->tag) & TAG_TERM || !index_is_plain(exec, at, *a, *b));
  at->has_met_origin |= b->tag != 0;
  at->has_met_limit |= a->tag >= ORIGIN_IS_LIMITED;
  SET(MASKED(a->bits + (uint64_t)word_signed(b->bits, at->extra) * at->c), a->tag);
narrow:
  FETCH(false);
  SET(a->bits,
      (b->bits ? subobject_narrow(exec, *a, b->bits, exec->at = at) : subobject_widen(exec, *a))
          .tag);
check_rc:
  if (UNLIKELY(REGISTER(at->a)->tag || REGISTER(at->a)->bits >= CONSTANT(at->b)->bits))
    goto check;
  at++;
  DISPATCH();
check:
  FETCH(false);
  SLOW_IF(a->bits >= b->bits && at->flags & FLAG_CHECKED);
  at++;
  DISPATCH();
ordered_pair: {
  FETCH(false);
  SLOW_IF(a->tag != b->tag && origins_differ(a->tag, b->tag));
  NAME_OPERANDS(at->width);
  at->has_met_limit |= a->tag != b->tag;
  if (at->op == OP_SUB)
    SET(OF(SUB), DIFFERENCE_ORIGIN);
  if (at->op != OP_BRANCH_ULT)
    SET(at->op == OP_ULE ? x <= y : x < y, 0);
  BRANCH(x < y);
}

// A load or a store that no window admits.
miss:
  exec->at = at;
  a = OPERAND(at->a);
  SLOW_IF(!access_concretely(exec, value_pointer(a->bits + (uint64_t)(int32_t)at->c, a->tag),
                             at->op == OP_LOAD ? RESULT : (struct value *)OPERAND(at->b)));
  at++;
  DISPATCH();

move_r:
  SET(REGISTER(at->a)->bits, REGISTER(at->a)->tag);
move_c:
  SET(CONSTANT(at->a)->bits, CONSTANT(at->a)->tag);
zero_extend_r:
  if (UNLIKELY(REGISTER(at->a)->tag))
    goto resize;
  SET(REGISTER(at->a)->bits, 0);
sign_extend_r:
  if (UNLIKELY(REGISTER(at->a)->tag))
    goto sign_extend;
  SET((uint64_t)(int32_t)REGISTER(at->a)->bits, 0);

  // clang-format off
  ARITHMETIC(GENERAL_ARITHMETIC, )
  COMPARISONS(GENERAL_COMPARISON, )
  BRANCHED_COMPARISONS(GENERAL_BRANCH, )
  ARITHMETIC(EACH_FORM, ARITHMETIC_FORM)
  BRANCHED_COMPARISONS(EACH_BRANCH_FORM, BRANCH_FORM)
  EACH_FORM(INDEX_FORM, index, )
  ACCESS_FORMS(8)
  ACCESS_FORMS(16)
  ACCESS_FORMS(32)
  ACCESS_FORMS(64)
  // clang-format on

jump:
  GO_TO(at->c);
switch_word:
  a = OPERAND(at->a);
  SLOW_IF(value_is_term(*a));
  GO_TO(switch_target(exec->program, at, a->bits));

switch_spaced: {
  a = OPERAND(at->a);
  SLOW_IF(value_is_term(*a));
  const struct switch_case *cases = exec->program->cases.at + at->b;
  uint64_t index = (a->bits - cases->value) >> (at->extra - 1);
  GO_TO(index < at->result && cases[index].value == a->bits ? cases[index].target : at->c);
}
next:
  at++;
  DISPATCH();

alloca:
  SLOW_IF_FOLLOWED();
  exec->at = at;
  SLOW_IF(!allocate_plain_local(exec, *OPERAND(at->a), RESULT));
  at++;
  DISPATCH();
scope_end:
  SLOW_IF_FOLLOWED();
  end_scope(exec, value_origin(*OPERAND(at->a)));
  at++;
  DISPATCH();
stack_save:
  SET(exec->thread->frame->stack_bytes, 0);
stack_restore:
  SLOW_IF_FOLLOWED();
  restore_stack(exec, (uint32_t)OPERAND(at->a)->bits);
  at++;
  DISPATCH();

call:
  callee = &exec->program->functions.at[at->a];
  ENTER();
  GO_TO(callee->entry);
call_any:
  SLOW_IF_FOLLOWED();
  if (at->flags & FLAG_INDIRECT) {
    a = OPERAND(at->a);
    callee = value_is_term(*a) ? NULL : program_function_at(exec->program, a->bits);
  } else {
    callee = &exec->program->functions.at[at->a];
  }
  SLOW_IF(!callee || !callee->entry || callee->parameters != at->c ||
          (callee->results != at->extra && at->extra));
  note_operand(exec, at, (uint64_t)(callee - exec->program->functions.at));
  jumps = call_jumps(exec->thread, at, callee);
  SLOW_IF(jumps && exec->thread->frame->objects);
  ENTER();
  if (jumps)
    thread_drop_caller(exec->pool, exec->thread);
  GO_TO(callee->entry);
builtin: {
  SLOW_IF_FOLLOWED();
  struct value arguments[CONCRETE_ARGUMENTS], result;
  for (uint32_t i = 0; i < at->width; i++) {
    arguments[i] = *OPERAND(exec->program->operands.at[at->b + i]);
    SLOW_IF(value_is_term(arguments[i]));
  }
  exec->at = at;
  SLOW_IF(!exec->builtins.at[at->a]->run_concretely(exec, arguments, &result));
  if (at->extra)
    SET(result.bits, result.tag);
  at++;
  DISPATCH();
}
leave: {
  struct instruction *caller = exec->thread->frame->call;
  SLOW_IF(caller->extra != at->c);
  a = OPERAND(at->width ? exec->program->operands.at[at->b] : operand_constant(0));
  SLOW_IF(value_is_term(*a) && a->shadow);
  uint64_t bits = a->bits, tag = a->tag;
  POP();
  at = caller;
  if (at->extra)
    SET(bits, tag);
  at++;
  DISPATCH();
}
leave_many: {
  struct instruction *caller = exec->thread->frame->call;
  struct value results[FAST_RESULTS];
  uint32_t count = at->width;
  SLOW_IF(caller->extra != at->c);
  for (uint32_t i = 0; i < count; i++)
    results[i] = *OPERAND(exec->program->operands.at[at->b + i]);
  POP();
  at = caller;
  for (uint32_t i = 0; i < count; i++)
    RESULT[i] = results[i];
  at++;
  DISPATCH();
}
}
