// The threaded-dispatch loop. Each handler does its instruction for concrete operands, allocating
// nothing, and leaves every other case to `step`.

// GCC would merge the handlers' dispatch jumps.
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse")
#endif

#include "exec/interpreter/interpret.h"

#include "exec/branch.h"
#include "exec/interpreter/handlers.h"
#include "exec/interpreter/step.h"
#include "exec/tracing/waypoints.h"

#include <string.h>

#define OPERAND(which) \
  ((const struct value *)((operand_is_constant(which) ? constants : registers) + (which)))
#define REGISTER(which) ((const struct value *)(registers + (which)))
#define CONSTANT(which) ((const struct value *)(constants + (which)))
#define RESULT ((struct value *)(registers + at->result))
#define DISPATCH()               \
  do {                           \
    budget--;                    \
    goto *handlers[at->handler]; \
  } while (0)
#define SET(new_bits, new_tag)                                      \
  do {                                                              \
    *RESULT = (struct value){.bits = (new_bits), .tag = (new_tag)}; \
    at++;                                                           \
    DISPATCH();                                                     \
  } while (0)
// Every loop has a jump or a call in it, so only they watch the budget.
#define GO_TO(target)          \
  do {                         \
    at = code + (target);      \
    if (UNLIKELY(budget <= 0)) \
      goto halt;               \
    DISPATCH();                \
  } while (0)
#define SLOW_IF(condition) \
  if (UNLIKELY(condition)) \
  goto slow
#define FETCH()       \
  a = OPERAND(at->a); \
  b = OPERAND(at->b); \
  SLOW_IF((a->tag | b->tag) & TAG_TERM)
#define MASKED(bits) ((uint64_t)(bits) << at->shift >> at->shift)
// A value moved to the top of a word, where the host's signed operations see its sign.
#define HIGH(value) ((int64_t)((value)->bits << at->shift))
#define SIGNED(value) (HIGH(value) >> at->shift)
#define MIXTURE origin_of_mixture(a->tag, b->tag)

#define CHECK_WINDOW(type, limit)                                                                \
  if (UNLIKELY(window->origin != a->tag))                                                        \
    SLOW_IF(!subobjects_admit(&exec->subobjects, pager, window, a->tag, address, sizeof(type))); \
  SLOW_IF(offset + sizeof(type) > window->limit);                                                \
  if (UNLIKELY(address & at->alignment))                                                         \
  SLOW_IF(at->flags &FLAG_CHECKED)

#define LOAD(type, A)                                                              \
  do {                                                                             \
    a = A(at->a);                                                                  \
    uint64_t address = a->bits + (uint64_t)(int32_t)at->c;                         \
    const struct window *window = pager_window(pager, address);                    \
    uint64_t offset = address - window->address;                                   \
    CHECK_WINDOW(type, read_limit);                                                \
    type bits, states;                                                             \
    memcpy(&bits, window->page->bytes + offset, sizeof bits);                      \
    memcpy(&states, window->page->bytes + offset + window->states, sizeof states); \
    if (LIKELY(!states))                                                           \
      SET(bits, 0);                                                                \
    if (states == (type)POINTER_STATES && sizeof(type) == pager->pointer_bytes)    \
      SET(bits, window->page->origins[offset / ORIGIN_GRAIN]);                     \
    *RESULT = page_read(exec->terms, window->page, (uint32_t)offset, sizeof(type), \
                        pager->pointer_bytes);                                     \
    at++;                                                                          \
    DISPATCH();                                                                    \
  } while (0)

#define STORE(type, A, B)                                                            \
  do {                                                                               \
    a = A(at->a);                                                                    \
    b = B(at->b);                                                                    \
    uint64_t address = a->bits + (uint64_t)(int32_t)at->c;                           \
    const struct window *window = pager_window(pager, address);                      \
    uint64_t offset = address - window->address;                                     \
    CHECK_WINDOW(type, write_limit);                                                 \
    type bits = (type)b->bits, states = 0;                                           \
    if (UNLIKELY(b->tag)) {                                                          \
      SLOW_IF(value_is_term(*b) || !window->page->origins);                          \
      states = (type)(BYTE_MIXED * EVERY_BYTE);                                      \
      if (b->tag != ORIGIN_MIXED && sizeof(type) == pager->pointer_bytes) {          \
        states = (type)POINTER_STATES;                                               \
        window->page->origins[offset / ORIGIN_GRAIN] = b->tag;                       \
      }                                                                              \
    }                                                                                \
    uint8_t *bytes = window->page->bytes + offset, *beside = bytes + window->states; \
    memcpy(bytes, &bits, sizeof bits);                                               \
    memcpy(beside, &states, sizeof states);                                          \
    at++;                                                                            \
    DISPATCH();                                                                      \
  } while (0)

// A special form starts with its operands as plain words of its width, or goes to `general`.
#define FETCH_PLAIN(general, size, A, B, tags)                     \
  a = A(at->a);                                                    \
  b = B(at->b);                                                    \
  if (UNLIKELY(tags))                                              \
    goto general;                                                  \
  __attribute__((unused)) uint##size##_t x = a->bits, y = b->bits; \
  __attribute__((unused)) int##size##_t sx = (int##size##_t)x, sy = (int##size##_t)y, exact

#define EACH_FORM(FORM, name, ...)                                              \
  FORM(name##_rr32, name, 32, REGISTER, REGISTER, a->tag | b->tag, __VA_ARGS__) \
  FORM(name##_rr64, name, 64, REGISTER, REGISTER, a->tag | b->tag, __VA_ARGS__) \
  FORM(name##_rc32, name, 32, REGISTER, CONSTANT, a->tag, __VA_ARGS__)          \
  FORM(name##_rc64, name, 64, REGISTER, CONSTANT, a->tag, __VA_ARGS__)          \
  FORM(name##_cr32, name, 32, CONSTANT, REGISTER, b->tag, __VA_ARGS__)          \
  FORM(name##_cr64, name, 64, CONSTANT, REGISTER, b->tag, __VA_ARGS__)

#define ARITHMETIC_FORM(label, general, size, A, B, tags, is_hard, result) \
  label: {                                                                 \
    FETCH_PLAIN(general, size, A, B, tags);                                \
    if (UNLIKELY(is_hard))                                                 \
      goto general;                                                        \
    SET((uint##size##_t)(result), 0);                                      \
  }

#define BRANCH_FORM(label, general, size, A, B, tags, comparison) \
  label: {                                                        \
    FETCH_PLAIN(general, size, A, B, (tags) & TAG_TERM);          \
    if (comparison)                                               \
      GO_TO(at->result);                                          \
    GO_TO(at->c);                                                 \
  }

// These take a small step forwards from an address that is surely in the lower half.
#define INDEX_FORM(label, general, size, A, B, ...)                              \
  label: {                                                                       \
    FETCH_PLAIN(general, size, A, B,                                             \
                a->tag >= ORIGIN_IS_LIMITED || b->tag || (int64_t)a->bits <= 0); \
    if (UNLIKELY(y >> 31))                                                       \
      goto general;                                                              \
    SET(a->bits + (uint64_t)y * at->c, a->tag);                                  \
  }

#define ACCESS_FORMS(size)                                      \
  load##size : LOAD(uint##size##_t, OPERAND);                   \
  load##size##_r : LOAD(uint##size##_t, REGISTER);              \
  store##size : STORE(uint##size##_t, OPERAND, OPERAND);        \
  store##size##_rr : STORE(uint##size##_t, REGISTER, REGISTER); \
  store##size##_rc : STORE(uint##size##_t, REGISTER, CONSTANT);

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
  FETCH();
  SET(MASKED(a->bits - b->bits), origin_of_difference(a->tag, b->tag));
mul:
  FETCH();
  SET(MASKED(a->bits * b->bits), MIXTURE);
add_checked:
  FETCH();
  SLOW_IF(__builtin_add_overflow(HIGH(a), HIGH(b), &high));
  SET((uint64_t)high >> at->shift, origin_of_sum(a->tag, b->tag));
sub_checked:
  FETCH();
  SLOW_IF(__builtin_sub_overflow(HIGH(a), HIGH(b), &high));
  SET((uint64_t)high >> at->shift, origin_of_difference(a->tag, b->tag));
mul_checked:
  FETCH();
  SLOW_IF(__builtin_mul_overflow(HIGH(a), SIGNED(b), &high));
  SET((uint64_t)high >> at->shift, MIXTURE);
udiv:
  FETCH();
  SLOW_IF(!b->bits);
  SET(a->bits / b->bits, MIXTURE);
urem:
  FETCH();
  SLOW_IF(!b->bits);
  SET(a->bits % b->bits, MIXTURE);
sdiv:
  FETCH();
  SLOW_IF(!b->bits || SIGNED(b) == -1);
  SET(MASKED(SIGNED(a) / SIGNED(b)), MIXTURE);
srem:
  FETCH();
  SLOW_IF(!b->bits || SIGNED(b) == -1);
  SET(MASKED(SIGNED(a) % SIGNED(b)), MIXTURE);
  and : FETCH();
  SET(a->bits & b->bits, origin_of_masking(*a, *b));
  or : FETCH();
  SET(a->bits | b->bits, origin_of_sum(a->tag, b->tag));
  xor : FETCH();
  SET(a->bits ^ b->bits, MIXTURE);
shl:
  FETCH();
  SLOW_IF(b->bits >= at->width);
  SET(MASKED(a->bits << b->bits), MIXTURE);
lshr:
  FETCH();
  SLOW_IF(b->bits >= at->width);
  SET(a->bits >> b->bits, MIXTURE);
ashr:
  FETCH();
  SLOW_IF(b->bits >= at->width);
  SET(MASKED(SIGNED(a) >> b->bits), MIXTURE);
eq:
  FETCH();
  SET(a->bits == b->bits, 0);
ne:
  FETCH();
  SET(a->bits != b->bits, 0);
ult:
  FETCH();
  SET(a->bits < b->bits, 0);
ule:
  FETCH();
  SET(a->bits <= b->bits, 0);
slt:
  FETCH();
  SET(HIGH(a) < HIGH(b), 0);
sle:
  FETCH();
  SET(HIGH(a) <= HIGH(b), 0);
popcount:
  FETCH();
  SET((uint64_t)__builtin_popcountll(a->bits), 0);
leading_zeros:
  FETCH();
  SET(a->bits ? (uint64_t)__builtin_clzll(a->bits << at->shift) : at->width, 0);
trailing_zeros:
  FETCH();
  SET(a->bits ? (uint64_t)__builtin_ctzll(a->bits) : at->width, 0);
resize:
  a = OPERAND(at->a);
  SLOW_IF(value_is_term(*a));
  SET(MASKED(a->bits), origin_of_mixture(a->tag, 0));
sign_extend:
  a = OPERAND(at->a);
  SLOW_IF(value_is_term(*a));
  SET(MASKED(word_signed(a->bits, at->extra)), origin_of_mixture(a->tag, 0));
float_word:
  FETCH();
  SET(term_float_word(at->c, at->extra, at->width, a->bits, b->bits), 0);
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
  FETCH();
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
  FETCH();
  if (a->bits < b->bits)
    GO_TO(at->result);
  GO_TO(at->c);
branch_slt:
  FETCH();
  if (HIGH(a) < HIGH(b))
    GO_TO(at->result);
  GO_TO(at->c);
switch_word:
  a = OPERAND(at->a);
  SLOW_IF(value_is_term(*a));
  GO_TO(switch_target(exec->program, at, a->bits));

call: {
  const struct function *callee = &exec->program->functions.at[at->a];
  SLOW_IF((int32_t)(exec->thread->frame->stack_bytes + callee->stack_bytes) > STACK_LIMIT);
  struct frame *frame = frame_enter(exec->pool, exec->thread, at, callee);
  const operand *arguments = exec->program->operands.at + at->b;
  for (uint32_t i = 0; i < at->width; i++) {
    a = OPERAND(arguments[i]);
    frame->registers[i] = (struct value){.bits = a->bits, .tag = a->tag};
  }
  registers = (char *)frame->registers;
  GO_TO(callee->entry);
}
leave: {
  const struct frame *frame = exec->thread->frame;
  struct instruction *caller = frame->call;
  SLOW_IF(frame->objects || caller->extra != at->c);
  a = OPERAND(at->width ? exec->program->operands.at[at->b] : operand_constant(0));
  SLOW_IF(value_is_term(*a) && a->shadow);
  uint64_t bits = a->bits, tag = a->tag;
  thread_pop(exec->pool, exec->thread);
  registers = (char *)exec->thread->frame->registers;
  at = caller;
  if (at->extra)
    SET(bits, tag);
  at++;
  DISPATCH();
}
}
