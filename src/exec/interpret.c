// The threaded-dispatch loop. Each handler does its instruction for concrete operands, allocating
// nothing, and leaves every other case to `step`.

// GCC would merge the handlers' dispatch jumps, and write a register's two words with one vector
// store, which the next instruction's reads of each word must wait for.
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse", "no-tree-slp-vectorize")
#endif

#include "exec/executor.h"

#include <string.h>

// clang-format off
#define HANDLERS(X)                                                                               \
  X(slow) X(cover) X(move) X(add) X(sub) X(mul) X(add_checked) X(sub_checked) X(mul_checked)      \
  X(udiv) X(sdiv) X(urem) X(srem) X(and) X(or) X(xor) X(shl) X(lshr) X(ashr)                      \
  X(eq) X(ne) X(ult) X(ule) X(slt) X(sle) X(popcount) X(leading_zeros) X(trailing_zeros)          \
  X(resize) X(sign_extend) X(float_word) X(select) X(index)                                       \
  X(load8) X(load16) X(load32) X(load64) X(store8) X(store16) X(store32) X(store64)               \
  X(jump) X(branch_eq) X(branch_ult) X(branch_slt) X(switch_word) X(call) X(leave)

enum handler {
#define X(name) HANDLER_##name,
  HANDLERS(X)
#undef X
};

static const uint8_t plain_handlers[] = {
    [OP_MOVE] = HANDLER_move, [OP_ADD] = HANDLER_add, [OP_SUB] = HANDLER_sub,
    [OP_MUL] = HANDLER_mul, [OP_UDIV] = HANDLER_udiv, [OP_SDIV] = HANDLER_sdiv,
    [OP_UREM] = HANDLER_urem, [OP_SREM] = HANDLER_srem, [OP_AND] = HANDLER_and,
    [OP_OR] = HANDLER_or, [OP_XOR] = HANDLER_xor, [OP_SHL] = HANDLER_shl,
    [OP_LSHR] = HANDLER_lshr, [OP_ASHR] = HANDLER_ashr, [OP_EQ] = HANDLER_eq,
    [OP_NE] = HANDLER_ne, [OP_ULT] = HANDLER_ult, [OP_ULE] = HANDLER_ule, [OP_SLT] = HANDLER_slt,
    [OP_SLE] = HANDLER_sle, [OP_POPCOUNT] = HANDLER_popcount,
    [OP_LEADING_ZEROS] = HANDLER_leading_zeros, [OP_TRAILING_ZEROS] = HANDLER_trailing_zeros,
    [OP_TRUNCATE] = HANDLER_resize, [OP_ZERO_EXTEND] = HANDLER_resize,
    [OP_SIGN_EXTEND] = HANDLER_sign_extend, [OP_SELECT] = HANDLER_select,
    [OP_INDEX] = HANDLER_index, [OP_JUMP] = HANDLER_jump, [OP_BRANCH_EQ] = HANDLER_branch_eq,
    [OP_BRANCH_ULT] = HANDLER_branch_ult, [OP_BRANCH_SLT] = HANDLER_branch_slt,
    [OP_SWITCH] = HANDLER_switch_word, [OP_UNSUPPORTED] = HANDLER_slow,
};
// clang-format on

static enum handler access_handler(enum handler first, unsigned width) {
  return width >= 8 && !(width & (width - 1)) ? first + (unsigned)__builtin_ctz(width / 8)
                                              : HANDLER_slow;
}

static enum handler handler_for(const struct program *program, const struct instruction *at) {
  switch (at->op) {
  case OP_MOVE: return HANDLER_move;
  case OP_CALL:
    return !(at->flags & FLAG_INDIRECT) && program->functions.at[at->a].entry &&
                   program->functions.at[at->a].parameters == at->c
               ? HANDLER_call
               : HANDLER_slow;
  case OP_RETURN: return at->width <= 1 ? HANDLER_leave : HANDLER_slow;
  default: break;
  }
  if (at->width > 64)
    return HANDLER_slow;
  switch (at->op) {
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
    return (at->flags & FLAG_CHECKED ? HANDLER_add_checked : HANDLER_add) + (at->op - OP_ADD);
  case OP_LOAD: return access_handler(HANDLER_load8, at->width);
  case OP_STORE: return access_handler(HANDLER_store8, at->width);
  case OP_TERM:
    return at->c >= TERM_SADD_OVERFLOWS && at->c <= TERM_UMUL_OVERFLOWS ? HANDLER_slow
                                                                        : HANDLER_float_word;
  default: return plain_handlers[at->op];
  }
}

void interpret_prepare(struct exec *exec, struct instruction *instruction) {
  instruction->handler = exec->coverage.uncovered[exec_index(exec, instruction)]
                             ? HANDLER_cover
                             : handler_for(exec->program, instruction);
}

#define OPERAND(which) \
  ((const struct value *)((operand_is_constant(which) ? constants : registers) + (which)))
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
      goto pause;              \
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

#define LOAD(type)                                                                   \
  do {                                                                               \
    a = OPERAND(at->a);                                                              \
    uint64_t address = a->bits + (uint64_t)(int32_t)at->c;                           \
    const struct window *window = pager_window(pager, address);                      \
    uint64_t offset = address - window->address;                                     \
    SLOW_IF(window->origin != a->tag || offset + sizeof(type) > window->read_limit); \
    type bits, states;                                                               \
    memcpy(&bits, window->page->bytes + offset, sizeof bits);                        \
    memcpy(&states, window->page->bytes + offset + window->states, sizeof states);   \
    if (LIKELY(!states))                                                             \
      SET(bits, 0);                                                                  \
    if (states == (type)POINTER_STATES && sizeof(type) == pager->pointer_bytes)      \
      SET(bits, window->page->origins[offset / ORIGIN_GRAIN]);                       \
    *RESULT = page_read(exec->terms, window->page, (uint32_t)offset, sizeof(type),   \
                        pager->pointer_bytes);                                       \
    at++;                                                                            \
    DISPATCH();                                                                      \
  } while (0)

#define STORE(type)                                                                   \
  do {                                                                                \
    a = OPERAND(at->a);                                                               \
    b = OPERAND(at->b);                                                               \
    uint64_t address = a->bits + (uint64_t)(int32_t)at->c;                            \
    const struct window *window = pager_window(pager, address);                       \
    uint64_t offset = address - window->address;                                      \
    SLOW_IF(window->origin != a->tag || offset + sizeof(type) > window->write_limit); \
    type bits = (type)b->bits, states = 0;                                            \
    if (UNLIKELY(b->tag)) {                                                           \
      SLOW_IF(value_is_term(*b) || !window->page->origins);                           \
      states = (type)(BYTE_MIXED * EVERY_BYTE);                                       \
      if (b->tag != ORIGIN_MIXED && sizeof(type) == pager->pointer_bytes) {           \
        states = (type)POINTER_STATES;                                                \
        window->page->origins[offset / ORIGIN_GRAIN] = b->tag;                        \
      }                                                                               \
    }                                                                                 \
    uint8_t *bytes = window->page->bytes + offset, *beside = bytes + window->states;  \
    memcpy(bytes, &bits, sizeof bits);                                                \
    memcpy(beside, &states, sizeof states);                                           \
    at++;                                                                             \
    DISPATCH();                                                                       \
  } while (0)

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
  int64_t budget = exec->budget, exact;
  const struct value *a, *b;
  DISPATCH();

slow:
  exec->counters->instructions += (uint64_t)(exec->budget - budget);
  exec->budget = budget;
  exec->at = exec->thread->next = at;
  if (!step(exec) || exec->budget <= 0 ||
      atomic_load_explicit(exec->options.stop, memory_order_relaxed))
    return;
  at = exec->thread->next;
  registers = (char *)exec->thread->frame->registers;
  budget = exec->budget;
  DISPATCH();

pause:
  exec->counters->instructions += (uint64_t)(exec->budget - budget);
  exec->thread->next = at;
  return;

cover:
  exec->coverage.uncovered[at - code] = false;
  exec->coverage.version++;
  exec->state->covered_new = true;
  exec->state->idle_forks = 0;
  interpret_prepare(exec, at);
  goto *handlers[at->handler];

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
  SLOW_IF(__builtin_add_overflow(HIGH(a), HIGH(b), &exact));
  SET((uint64_t)exact >> at->shift, origin_of_sum(a->tag, b->tag));
sub_checked:
  FETCH();
  SLOW_IF(__builtin_sub_overflow(HIGH(a), HIGH(b), &exact));
  SET((uint64_t)exact >> at->shift, origin_of_difference(a->tag, b->tag));
mul_checked:
  FETCH();
  SLOW_IF(__builtin_mul_overflow(HIGH(a), SIGNED(b), &exact));
  SET((uint64_t)exact >> at->shift, MIXTURE);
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
  SET(MASKED(sign_extend(a->bits, at->extra)), origin_of_mixture(a->tag, 0));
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
  SET(MASKED(a->bits + (uint64_t)sign_extend(b->bits, at->extra) * at->c), a->tag);

load8:
  LOAD(uint8_t);
load16:
  LOAD(uint16_t);
load32:
  LOAD(uint32_t);
load64:
  LOAD(uint64_t);
store8:
  STORE(uint8_t);
store16:
  STORE(uint16_t);
store32:
  STORE(uint32_t);
store64:
  STORE(uint64_t);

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
  SLOW_IF(exec->thread->frame->stack_bytes + callee->stack_bytes > STACK_LIMIT);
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
