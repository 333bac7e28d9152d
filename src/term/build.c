// The constructors. Each drafts a node, folds it if it can, offers it to the rules, and interns it.
#include "term/eval.h"
#include "term/float.h"
#include "term/rewrite.h"
#include "term/wide.h"

#include <assert.h>

static bool is_commutative(enum term_op op) {
  switch (op) {
  case TERM_ADD:
  case TERM_MUL:
  case TERM_AND:
  case TERM_OR:
  case TERM_XOR:
  case TERM_EQ:
  case TERM_SADD_OVERFLOWS:
  case TERM_SMUL_OVERFLOWS:
  case TERM_UMUL_OVERFLOWS: return true;
  default: return false;
  }
}

static bool comes_before(node_t a, node_t b) {
  if (is_constant(a) != is_constant(b))
    return is_constant(b);
  return a->hash != b->hash ? a->hash < b->hash : a < b;
}

// Not inlined, to keep its buffer off the stack of nested rewrites.
static __attribute__((noinline)) node_t fold_wide(struct terms *terms, node_t draft) {
  uint64_t words[WIDE_MAX_WORDS];
  wide_apply(terms, draft, node_words(first(terms, draft)), node_words(second(terms, draft)),
             words);
  return make_wide_constant(terms, draft->width, words);
}

static node_t fold(struct terms *terms, node_t draft) {
  node_t a = first(terms, draft);
  if (!is_narrow(draft) || !is_narrow(a))
    return fold_wide(terms, draft);
  return make_constant(terms, draft->width,
                       node_apply(draft, a->value, second(terms, draft)->value, 0));
}

static node_t rewrite(struct terms *terms, node_t draft) {
  enum term_op op = draft->op;
  node_t a = first(terms, draft);
  node_t b = second(terms, draft);
  switch (op) {
  case TERM_EXTRACT: return rewrite_extract(terms, a, node_extract_low(draft), draft->width);
  case TERM_CONCAT: return rewrite_concat(terms, a, b);
  case TERM_ITE: return rewrite_ite(terms, a, b, third(terms, draft));
  case TERM_ADD: return rewrite_add(terms, a, b);
  case TERM_SUB: return rewrite_sub(terms, a, b);
  case TERM_MUL: return rewrite_mul(terms, a, b);
  case TERM_UDIV:
  case TERM_SDIV:
  case TERM_UREM:
  case TERM_SREM: return rewrite_division(terms, op, a, b);
  case TERM_AND:
  case TERM_OR:
  case TERM_XOR: return rewrite_bitwise(terms, op, a, b);
  case TERM_SHL:
  case TERM_LSHR:
  case TERM_ASHR: return rewrite_shift(terms, op, a, b);
  case TERM_EQ:
  case TERM_ULT:
  case TERM_SLT: return rewrite_comparison(terms, op, a, b);
  case TERM_SADD_OVERFLOWS:
  case TERM_SSUB_OVERFLOWS:
  case TERM_SMUL_OVERFLOWS:
  case TERM_UMUL_OVERFLOWS: return rewrite_overflow(terms, op, a, b);
  case TERM_ZEXT:
  case TERM_SEXT: return rewrite_extension(terms, op, a, draft->width);
  default: return NULL;
  }
}

// An operand that is TERM_NONE reads as a constant of no width.
static node_t build(struct terms *terms, struct term_node *draft) {
  if (is_commutative(draft->op) && comes_before(second(terms, draft), first(terms, draft))) {
    term_t left = draft->operands[0];
    draft->operands[0] = draft->operands[1];
    draft->operands[1] = left;
  }
  node_t a = first(terms, draft);
  node_t b = second(terms, draft);
  if (is_constant(a) && is_constant(b))
    return REWRITE(FOLD, fold(terms, draft));
  if (is_narrow(draft)) {
    struct bounds operands[] = {a->bounds, b->bounds, third(terms, draft)->bounds};
    draft->bounds = bounds_transfer(terms, draft, operands);
    if (draft->bounds.low == draft->bounds.high)
      return REWRITE(BOUNDS, make_constant(terms, draft->width, draft->bounds.low));
  }
  if (!terms->fuel)
    return intern(terms, draft);
  terms->fuel--;
  node_t result = rewrite_choice(terms, draft);
  if (!result)
    result = rewrite(terms, draft);
  return result ? result : intern(terms, draft);
}

static node_t build_on(struct terms *terms, enum term_op op, unsigned width, node_t a, node_t b) {
  struct term_node draft = {.op = op,
                            .arity = b ? 2 : 1,
                            .width = width,
                            .operands = {handle_of(terms, a), b ? handle_of(terms, b) : TERM_NONE},
                            .detail = a->width};
  return build(terms, &draft);
}

node_t make_with(struct terms *terms, node_t draft, unsigned index, node_t replacement) {
  struct term_node copy = *draft;
  copy.operands[index] = handle_of(terms, replacement);
  return build(terms, &copy);
}

node_t make_not(struct terms *terms, node_t operand) {
  if (operand->op == TERM_NOT)
    return REWRITE(NOT_NOT, first(terms, operand));
  return build_on(terms, TERM_NOT, operand->width, operand, NULL);
}

node_t make_binary(struct terms *terms, enum term_op op, node_t left, node_t right) {
  assert(op >= TERM_ADD && op <= TERM_FLT && left->width && left->width == right->width);
  assert(!term_op_is_float(op) || is_float_width(left->width));
  return build_on(terms, op, op >= TERM_EQ ? 1 : left->width, left, right);
}

bool term_can_convert(enum term_op op, unsigned from, unsigned to) {
  switch (op) {
  case TERM_ZEXT:
  case TERM_SEXT: return from <= to && to <= TERM_MAX_WIDTH;
  case TERM_FLOAT_TO_FLOAT: return is_float_width(from) && is_float_width(to);
  case TERM_SIGNED_TO_FLOAT:
  case TERM_UNSIGNED_TO_FLOAT: return from <= 128 && is_float_width(to);
  case TERM_FLOAT_TO_SIGNED: return is_float_width(from) && to && to <= 128;
  default: return false;
  }
}

node_t make_convert(struct terms *terms, enum term_op op, node_t operand, unsigned width) {
  assert(operand->width && term_can_convert(op, operand->width, width));
  if (width == operand->width && op <= TERM_FLOAT_TO_FLOAT)
    return operand;
  return build_on(terms, op, width, operand, NULL);
}

node_t make_extract(struct terms *terms, node_t operand, unsigned low, unsigned width) {
  assert(width && width <= operand->width && low <= operand->width - width);
  if (width == operand->width)
    return operand;
  struct term_node draft = {.op = TERM_EXTRACT,
                            .arity = 1,
                            .width = width,
                            .operands = {handle_of(terms, operand)},
                            .detail = low};
  return build(terms, &draft);
}

node_t make_concat(struct terms *terms, node_t high, node_t low) {
  assert(high->width && low->width && high->width + low->width <= TERM_MAX_WIDTH);
  return build_on(terms, TERM_CONCAT, high->width + low->width, high, low);
}

node_t make_ite(struct terms *terms, node_t condition, node_t then, node_t otherwise) {
  assert(condition->width == 1 && then->width && then->width == otherwise->width);
  if (is_constant(condition) || then == otherwise)
    return REWRITE(ITE_DECIDED, is_zero(condition) ? otherwise : then);
  struct term_node draft = {.op = TERM_ITE,
                            .arity = 3,
                            .width = then->width,
                            .operands = {handle_of(terms, condition), handle_of(terms, then),
                                         handle_of(terms, otherwise)},
                            .detail = 1};
  return build(terms, &draft);
}

// What a call asks for. `extra` is a second operand, an extract's low bit or an input's index.
static node_t make(struct terms *terms, enum term_op op, unsigned width, term_t operand,
                   uint32_t extra) {
  node_t a = term_node(terms, operand);
  switch (op) {
  case TERM_INPUT:
    return intern(
        terms, &(struct term_node){.op = op, .width = 8, .detail = extra, .bounds = bounds_any(8)});
  case TERM_EXTRACT: return make_extract(terms, a, extra, width);
  case TERM_CONCAT: return make_concat(terms, a, term_node(terms, extra));
  case TERM_NOT: return make_not(terms, a);
  case TERM_FSQRT: assert(is_float_width(a->width)); return build_on(terms, op, a->width, a, NULL);
  case TERM_FLOAT_DIGITS:
    assert(a->width == 64 && term_width(terms, extra) == 64);
    return build_on(terms, op, 64, a, term_node(terms, extra));
  default:
    return op >= TERM_ZEXT ? make_convert(terms, op, a, width)
                           : make_binary(terms, op, a, term_node(terms, extra));
  }
}

static inline term_t recall_or_make(struct terms *terms, enum term_op op, unsigned width,
                                    term_t operand, uint32_t extra) {
  uint32_t shape = width << 8 | op;
  uint32_t hash = shape * 0x9E3779B1U + operand * 0x85EBCA6BU + extra * 0xC2B2AE35U;
  struct recent *recent = &terms->recent[hash >> (32 - RECENT_BITS)];
  if (recent->shape != shape || recent->first != operand || recent->second != extra) {
    terms->fuel = REWRITE_FUEL;
    term_t result = publish(terms, make(terms, op, width, operand, extra));
    *recent = (struct recent){shape, operand, extra, result};
  }
  return recent->result;
}

term_t term_input(struct terms *terms, uint32_t index) {
  return recall_or_make(terms, TERM_INPUT, 0, TERM_NONE, index);
}

term_t term_unary(struct terms *terms, enum term_op op, term_t operand) {
  assert(op == TERM_NOT || op == TERM_FSQRT);
  return recall_or_make(terms, op, 0, operand, 0);
}

term_t term_binary(struct terms *terms, enum term_op op, term_t left, term_t right) {
  return recall_or_make(terms, op, 0, left, right);
}

term_t term_convert(struct terms *terms, enum term_op op, term_t operand, unsigned width) {
  return recall_or_make(terms, op, width, operand, 0);
}

term_t term_extract(struct terms *terms, term_t operand, unsigned low, unsigned width) {
  return recall_or_make(terms, TERM_EXTRACT, width, operand, low);
}

term_t term_concat(struct terms *terms, term_t high, term_t low) {
  return recall_or_make(terms, TERM_CONCAT, 0, high, low);
}

term_t term_ite(struct terms *terms, term_t condition, term_t then, term_t otherwise) {
  terms->fuel = REWRITE_FUEL;
  return publish(terms, make_ite(terms, term_node(terms, condition), term_node(terms, then),
                                 term_node(terms, otherwise)));
}

term_t term_float(struct terms *terms, enum term_op kind, struct float_operation how, term_t left,
                  term_t right) {
  right = float_op_is_binary(how.op) ? right : left;
  assert(float_operation_is_valid(how) && term_width(terms, left) == how.from &&
         term_width(terms, right) == how.from);
  if (kind == TERM_FLOAT_ROUNDED && !how.mode)
    return recall_or_make(terms, how.op, how.op > TERM_FSQRT ? how.to : 0, left,
                          float_op_is_binary(how.op) ? right : 0);
  struct term_node draft = {.op = kind,
                            .arity = 2,
                            .width = kind == TERM_FLOAT_ROUNDED ? how.to : FLOAT_EXCEPTIONS_WIDTH,
                            .operands = {left, right},
                            .detail = float_operation_pack(how)};
  terms->fuel = REWRITE_FUEL;
  return publish(terms, build(terms, &draft));
}

term_t term_table(struct terms *terms, const term_t *entries, uint32_t count, term_t index) {
  assert(count && term_width(terms, index) <= 64);
  terms->fuel = REWRITE_FUEL;
  return publish(terms, make_table(terms, entries, count, term_node(terms, index)));
}
