// The value of a term for given input bytes.
#pragma once
#include "term/bounds.h"
#include "term/node.h"

// An operation on words of at most 64 bits. `from` is the first operand's width, or an EXTRACT's
// low bit. Operands that it does not have are ignored. Not for CONSTANT, INPUT or TABLE.
__attribute__((always_inline)) static inline uint64_t
word_apply(enum term_op op, unsigned from, unsigned width, uint64_t a, uint64_t b, uint64_t c) {
  uint64_t mask = width_mask(width);
  int64_t exact;
  switch (op) {
  case TERM_EXTRACT: return a >> from & mask;
  case TERM_CONCAT: return a << (width - from) | b;
  case TERM_ITE: return a ? b : c;
  case TERM_ADD: return (a + b) & mask;
  case TERM_SUB: return (a - b) & mask;
  case TERM_MUL: return a * b & mask;
  case TERM_UDIV: return b ? a / b : mask;
  case TERM_UREM: return b ? a % b : a;
  case TERM_SDIV:
    if (!b)
      return a & width_sign(from) ? 1 : mask;
    return (b == mask ? -a : (uint64_t)(word_signed(a, from) / word_signed(b, from))) & mask;
  case TERM_SREM:
    if (!b)
      return a;
    return b == mask ? 0 : (uint64_t)(word_signed(a, from) % word_signed(b, from)) & mask;
  case TERM_AND: return a & b;
  case TERM_OR: return a | b;
  case TERM_XOR: return a ^ b;
  case TERM_SHL: return b < from ? a << b & mask : 0;
  case TERM_LSHR: return b < from ? a >> b : 0;
  case TERM_ASHR: return (uint64_t)(word_signed(a, from) >> min_u64(b, 63)) & mask;
  case TERM_EQ: return a == b;
  case TERM_ULT: return a < b;
  case TERM_SLT: return word_signed(a, from) < word_signed(b, from);
  // With an operand at the top of the word, the host overflows exactly when the operation does.
  case TERM_SADD_OVERFLOWS:
    return __builtin_add_overflow((int64_t)(a << (64 - from)), (int64_t)(b << (64 - from)), &exact);
  case TERM_SSUB_OVERFLOWS:
    return __builtin_sub_overflow((int64_t)(a << (64 - from)), (int64_t)(b << (64 - from)), &exact);
  case TERM_SMUL_OVERFLOWS:
    return __builtin_mul_overflow((int64_t)(a << (64 - from)), word_signed(b, from), &exact);
  case TERM_UMUL_OVERFLOWS: return __builtin_mul_overflow(a << (64 - from), b, &a);
  case TERM_NOT: return a ^ mask;
  case TERM_ZEXT: return a;
  case TERM_SEXT: return (uint64_t)word_signed(a, from) & mask;
  default: return term_float_word(op, from, width, a, b);
  }
}

// The same for a node, which may be a constant.
static inline uint64_t node_apply(const struct term_node *node, uint64_t a, uint64_t b,
                                  uint64_t c) {
  return node->op == TERM_CONSTANT ? node->value
                                   : word_apply(node->op, node->detail, node->width, a, b, c);
}

// The entry that a table gives for a value of its index.
static inline term_t node_table_select(const struct term_node *node, uint64_t index) {
  return node_table_entries(node)[min_u64(index, node_table_count(node) - 1)];
}

typedef uint8_t input_reader(const void *context, uint32_t index);

// Remembers values until it is started again, so terms that share parts are cheap to evaluate in a
// row. It skips the side of an ITE, and the entries of a TABLE, that are not chosen. A zeroed
// evaluator is ready to be started.
struct evaluator {
  const struct terms *terms;
  input_reader *read;
  const void *context;
  uint64_t epoch;
  struct evaluated {
    uint64_t epoch;
    uint64_t value; // for a term wider than 64 bits, where it starts in `words`
  } *memo;
  size_t memo_room;
  VECTOR(uint64_t) words;
  u32_vector stack;
};

// Forgets all values, in constant time. Start again when the inputs change, and after a sweep.
// Terms may be made between evaluations without starting again.
static inline void evaluator_start(struct evaluator *evaluator, const struct terms *terms,
                                   input_reader *read, const void *context) {
  evaluator->terms = terms;
  evaluator->read = read;
  evaluator->context = context;
  evaluator->epoch++;
  evaluator->words.count = 0;
}

// For a term of at most 64 bits; those below it may have any width.
uint64_t evaluate(struct evaluator *evaluator, term_t term);
// For a term of any width. The words last until the evaluator is next used.
const uint64_t *evaluate_words(struct evaluator *evaluator, term_t term);
// Leaves the evaluator zeroed.
void evaluator_free(struct evaluator *evaluator);
