// The threaded-dispatch loop. Each handler does its instruction for concrete operands, and leaves
// every other case to `step`.

// GCC would merge the handlers' dispatch jumps.
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse")
#endif

#include "exec/interpreter/interpret.h"

#include "exec/branch.h"
#include "exec/interpreter/dispatch.h"
#include "exec/interpreter/handlers.h"
#include "exec/interpreter/step.h"
#include "exec/memory/allocate.h"
#include "exec/tracing/waypoints.h"

#include <string.h>

// For a pointer whose tag is not the window's. One with no origin means whatever object is there,
// which is how flat regions are used.
static inline bool window_admits(const struct exec *exec, const struct window *window, uint64_t tag,
                                 uint64_t address, uint64_t size) {
  return tag <= ORIGIN_NULL
             ? window->listed
             : subobjects_admit(&exec->subobjects, &exec->pager, window, tag, address, size);
}

// The operands are at the top of their words, and `shift` bits down from there.
static inline bool word_overflows(enum term_op op, uint64_t a, uint64_t b, unsigned shift) {
  int64_t exact;
  uint64_t product;
  switch (op) {
  case TERM_SADD_OVERFLOWS: return __builtin_add_overflow((int64_t)a, (int64_t)b, &exact);
  case TERM_SSUB_OVERFLOWS: return __builtin_sub_overflow((int64_t)a, (int64_t)b, &exact);
  case TERM_SMUL_OVERFLOWS: return __builtin_mul_overflow((int64_t)a, (int64_t)b >> shift, &exact);
  default: return __builtin_mul_overflow(a, b >> shift, &product);
  }
}

// Whether a concrete index neither wraps nor changes its pointer's origin.
static inline bool index_is_plain(const struct exec *exec, const struct instruction *at,
                                  struct value base, int64_t index) {
  if (base.tag & ORIGIN_IS_LIMITED &&
      (at->flags & FLAG_RETREATS ||
       (at->flags & FLAG_FIELD &&
        (uint64_t)index >= subobject_of(&exec->subobjects, base.tag)->size)))
    return false;
  int64_t offset;
  uint64_t sum;
  return !(at->flags & FLAG_CHECKED) ||
         (!(at->flags & (index < 0 ? FLAG_ADDS : FLAG_SUBTRACTS)) &&
          !__builtin_mul_overflow(index, at->c, &offset) &&
          !__builtin_add_overflow(base.bits, offset, &sum) && sum <= width_mask(at->width));
}

// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity)
void interpret(struct exec *exec) {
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
  int64_t budget = exec->budget, high;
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
  if (!step(exec) || exec->budget <= 0 || exec->request ||
      atomic_load_explicit(exec->options.stop, memory_order_relaxed))
    return;
  at = exec->thread->next;
  registers = (char *)exec->thread->frame->registers;
  budget = exec->budget;
  DISPATCH();

halt:
  exec->counters->instructions += (uint64_t)(exec->budget - budget);
  exec->budget = budget;
  exec->profile.is_stale = true;
  exec->thread->next = at;
  return;

watch:
  exec->counters->instructions += (uint64_t)(exec->budget - budget);
  exec->budget = budget;
  exec->at = exec->thread->next = at;
  if (!ALL_AGREE(exec, arrives))
    return;
  budget = exec->budget;
cover:
  goto *handlers[coverage_pass(exec, at)];

move:
  a = OPERAND(at->a);
  SET(a->bits, a->tag);
add:
  FETCH();
  SET(MASKED(a->bits + b->bits), origin_of_sum(a->tag, b->tag));
sub:
  FETCH_NUMBERS();
  SET(MASKED(a->bits - b->bits), origin_of_difference(a->tag, b->tag));
mul:
  FETCH_NUMBERS();
  SET(MASKED(a->bits * b->bits), MIXTURE);
add_checked:
  FETCH();
  SLOW_IF(__builtin_add_overflow(HIGH(a), HIGH(b), &high));
  SET((uint64_t)high >> at->shift, origin_of_sum(a->tag, b->tag));
sub_checked:
  FETCH_NUMBERS();
  SLOW_IF(__builtin_sub_overflow(HIGH(a), HIGH(b), &high));
  SET((uint64_t)high >> at->shift, origin_of_difference(a->tag, b->tag));
mul_checked:
  FETCH_NUMBERS();
  SLOW_IF(__builtin_mul_overflow(HIGH(a), SIGNED(b), &high));
  SET((uint64_t)high >> at->shift, MIXTURE);
udiv:
  FETCH_NUMBERS();
  SLOW_IF(!b->bits);
  SET(a->bits / b->bits, MIXTURE);
urem:
  FETCH_NUMBERS();
  SLOW_IF(!b->bits);
  SET(a->bits % b->bits, MIXTURE);
sdiv:
  FETCH_NUMBERS();
  SLOW_IF(!b->bits || SIGNED(b) == -1);
  SET(MASKED(SIGNED(a) / SIGNED(b)), MIXTURE);
srem:
  FETCH_NUMBERS();
  SLOW_IF(!b->bits || SIGNED(b) == -1);
  SET(MASKED(SIGNED(a) % SIGNED(b)), MIXTURE);
  and : FETCH_NUMBERS();
  SET(a->bits & b->bits, origin_of_masking(*a, *b));
  or : FETCH();
  SET(a->bits | b->bits, origin_of_sum(a->tag, b->tag));
  xor : FETCH_NUMBERS();
  SET(a->bits ^ b->bits, MIXTURE);
shl:
  FETCH_NUMBERS();
  SLOW_IF(b->bits >= at->width);
  SET(MASKED(a->bits << b->bits), MIXTURE);
lshr:
  FETCH_NUMBERS();
  SLOW_IF(b->bits >= at->width);
  SET(a->bits >> b->bits, MIXTURE);
ashr:
  FETCH_NUMBERS();
  SLOW_IF(b->bits >= at->width);
  SET(MASKED(SIGNED(a) >> b->bits), MIXTURE);
eq:
  FETCH();
  SET(a->bits == b->bits, 0);
ne:
  FETCH();
  SET(a->bits != b->bits, 0);
ult:
  FETCH_NUMBERS();
  SET(a->bits < b->bits, 0);
ule:
  FETCH_NUMBERS();
  SET(a->bits <= b->bits, 0);
slt:
  FETCH_NUMBERS();
  SET(HIGH(a) < HIGH(b), 0);
sle:
  FETCH_NUMBERS();
  SET(HIGH(a) <= HIGH(b), 0);
popcount:
  FETCH_NUMBERS();
  SET((uint64_t)__builtin_popcountll(a->bits), 0);
leading_zeros:
  FETCH_NUMBERS();
  SET(a->bits ? (uint64_t)__builtin_clzll(a->bits << at->shift) : at->width, 0);
trailing_zeros:
  FETCH_NUMBERS();
  SET(a->bits ? (uint64_t)__builtin_ctzll(a->bits) : at->width, 0);
resize:
  a = OPERAND(at->a);
  SLOW_IF(value_is_term(*a));
  SLOW_IF_ADDRESS(a->tag);
  SET(MASKED(a->bits), origin_of_mixture(a->tag, 0));
sign_extend:
  a = OPERAND(at->a);
  SLOW_IF(value_is_term(*a));
  SET(MASKED(word_signed(a->bits, at->extra)), origin_of_mixture(a->tag, 0));
float_word:
  FETCH();
  SET(term_float_word(at->c, at->extra, at->width, a->bits, b->bits), 0);
overflows:
  FETCH();
  SET(word_overflows(at->c, a->bits << (64 - at->extra), b->bits << (64 - at->extra),
                     64U - at->extra),
      0);
select:
  b = OPERAND(at->c);
  SLOW_IF(value_is_term(*b));
  a = b->bits ? OPERAND(at->a) : OPERAND(at->b);
  SET(a->bits, a->tag);
index:
  FETCH();
  SLOW_IF(b->tag || !a->bits); // the result may have another origin
  SLOW_IF(!index_is_plain(exec, at, *a, word_signed(b->bits, at->extra)));
  SET(MASKED(a->bits + (uint64_t)word_signed(b->bits, at->extra) * at->c), a->tag);
narrow:
  FETCH();
  exec->at = at;
  SET(a->bits, (b->bits ? subobject_narrow(exec, *a, b->bits, at) : subobject_widen(exec, *a)).tag);
check_rc:
  if (UNLIKELY(REGISTER(at->a)->tag || REGISTER(at->a)->bits >= CONSTANT(at->b)->bits))
    goto check;
  at++;
  DISPATCH();
check:
  FETCH();
  SLOW_IF(a->bits >= b->bits && at->flags & FLAG_CHECKED);
  at++;
  DISPATCH();
ordered_pair:
  FETCH();
  SLOW_IF(a->tag != b->tag && origins_differ(a->tag, b->tag));
  if (at->op != OP_BRANCH_ULT)
    SET(at->op == OP_SUB   ? MASKED(a->bits - b->bits)
        : at->op == OP_ULE ? a->bits <= b->bits
                           : a->bits < b->bits,
        at->op == OP_SUB ? origin_of_difference(a->tag, b->tag) : 0);
  if (a->bits < b->bits)
    GO_TO(at->result);
  GO_TO(at->c);
shl_signed:
  FETCH_NUMBERS();
  SLOW_IF(b->bits >= at->width || a->bits >> (at->width - 1 - b->bits));
  SET(a->bits << b->bits, MIXTURE);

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
  SPECIAL_ARITHMETIC(EACH_FORM, ARITHMETIC_FORM)
  SPECIAL_BRANCHES(EACH_FORM, BRANCH_FORM)
  EACH_FORM(INDEX_FORM, index, )
  ACCESS_FORMS(8)
  ACCESS_FORMS(16)
  ACCESS_FORMS(32)
  ACCESS_FORMS(64)
  // clang-format on

jump:
  GO_TO(at->c);
// Each side has its own indirect jump, so that the host predicts the guest's branches.
branch_eq:
  FETCH();
  if (a->bits == b->bits)
    GO_TO(at->result);
  GO_TO(at->c);
branch_ult:
  FETCH_NUMBERS();
  if (a->bits < b->bits)
    GO_TO(at->result);
  GO_TO(at->c);
branch_slt:
  FETCH_NUMBERS();
  if (HIGH(a) < HIGH(b))
    GO_TO(at->result);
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
  SET(stack_mark(exec), 0);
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
  jumps = call_jumps(exec->thread, at, callee);
  SLOW_IF(jumps && exec->thread->frame->objects);
  ENTER();
  if (jumps)
    thread_drop_caller(exec->pool, exec->thread);
  GO_TO(callee->entry);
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
