// Schoolbook arithmetic for wide values, which are rare.
#include "term/wide.h"
#include "term/float.h"

#include <assert.h>
#include <string.h>

typedef unsigned __int128 double_word;

// A value that can be read at any bit position: `fill` continues it above its width.
struct wide {
  const uint64_t *words;
  unsigned width;
  uint64_t fill;
};

static bool bit_at(struct wide value, unsigned bit) {
  return value.words[bit / 64] >> bit % 64 & 1;
}

static bool is_negative(struct wide value) { return bit_at(value, value.width - 1); }

static struct wide as_signed(struct wide value) {
  value.fill = is_negative(value) ? UINT64_MAX : 0;
  return value;
}

static uint64_t word_at(struct wide value, int index) {
  if (index < 0)
    return 0;
  if ((unsigned)index >= width_words(value.width))
    return value.fill;
  bool is_partial = (unsigned)index == value.width / 64;
  return value.words[index] | (is_partial ? value.fill << value.width % 64 : 0);
}

// The 64 bits from a position, which may be negative.
static uint64_t bits_from(struct wide value, int bit) {
  double_word pair = (double_word)word_at(value, (bit >> 6) + 1) << 64 | word_at(value, bit >> 6);
  return (uint64_t)(pair >> (bit & 63));
}

static void slice(struct wide value, int low, unsigned width, uint64_t *result) {
  for (int i = 0; i < (int)width_words(width); i++)
    result[i] = bits_from(value, low + 64 * i);
}

static bool is_less(struct wide a, struct wide b) {
  for (int i = (int)width_words(a.width); i--;)
    if (a.words[i] != b.words[i])
      return a.words[i] < b.words[i];
  return false;
}

// `result` may be an operand.
static void add(struct wide a, struct wide b, bool subtract, unsigned width, uint64_t *result) {
  double_word carry = subtract;
  for (int i = 0; i < (int)width_words(width); i++) {
    carry += (double_word)word_at(a, i) + (subtract ? ~word_at(b, i) : word_at(b, i));
    result[i] = (uint64_t)carry;
    carry >>= 64;
  }
  wide_trim(result, width);
}

static void multiply(struct wide a, struct wide b, unsigned width, uint64_t *result) {
  int count = (int)width_words(width);
  memset(result, 0, count * sizeof *result);
  for (int i = 0; i < count; i++) {
    double_word carry = 0;
    for (int j = 0; i + j < count; j++) {
      carry += (double_word)word_at(a, i) * word_at(b, j) + result[i + j];
      result[i + j] = (uint64_t)carry;
      carry >>= 64;
    }
  }
  wide_trim(result, width);
}

// The remainder never overflows, because it is at most the part of `a` that has been read.
static void divide(struct wide a, struct wide b, uint64_t *quotient, uint64_t *remainder) {
  unsigned count = width_words(a.width);
  memset(quotient, 0, count * sizeof *quotient);
  memset(remainder, 0, count * sizeof *remainder);
  struct wide rest = {remainder, a.width, 0};
  for (unsigned bit = a.width; bit--;) {
    add(rest, rest, false, a.width, remainder);
    remainder[0] |= bit_at(a, bit);
    if (!is_less(rest, b)) {
      add(rest, b, true, a.width, remainder);
      quotient[bit / 64] |= (uint64_t)1 << bit % 64;
    }
  }
}

static struct wide negated(struct wide value, uint64_t *result) {
  add((struct wide){NULL, 0, 0}, value, true, value.width, result);
  return (struct wide){result, value.width, 0};
}

static void divide_as(enum term_op op, struct wide a, struct wide b, uint64_t *result) {
  uint64_t spare[3][WIDE_MAX_WORDS];
  bool is_signed = op == TERM_SDIV || op == TERM_SREM;
  bool is_quotient = op == TERM_UDIV || op == TERM_SDIV;
  bool flip_a = is_signed && is_negative(a);
  bool flip_b = is_signed && is_negative(b);
  divide(flip_a ? negated(a, spare[0]) : a, flip_b ? negated(b, spare[1]) : b,
         is_quotient ? result : spare[2], is_quotient ? spare[2] : result);
  if (flip_a != (is_quotient && flip_b))
    negated((struct wide){result, a.width, 0}, result);
}

// Computes at twice the width, and sees whether the result is its own low half, extended.
static bool overflows(enum term_op op, struct wide a, struct wide b) {
  uint64_t exact[2 * WIDE_MAX_WORDS] = {0};
  unsigned width = 128 * width_words(a.width);
  if (op == TERM_UMUL_OVERFLOWS)
    multiply(a, b, width, exact);
  else if (op == TERM_SMUL_OVERFLOWS)
    multiply(as_signed(a), as_signed(b), width, exact);
  else
    add(as_signed(a), as_signed(b), op == TERM_SSUB_OVERFLOWS, width, exact);
  struct wide whole = {exact, width, 0};
  if (op != TERM_UMUL_OVERFLOWS && bit_at(whole, a.width - 1))
    whole.fill = UINT64_MAX;
  for (unsigned bit = a.width; bit < width; bit += 64)
    if (bits_from(whole, (int)bit) != whole.fill)
      return true;
  return false;
}

static int shift_amount(struct wide amount) {
  for (unsigned i = 1; i < width_words(amount.width); i++)
    if (amount.words[i])
      return (int)amount.width;
  return (int)min_u64(amount.words[0], amount.width);
}

static void apply_float(const struct term_node *node, struct wide a, struct wide b,
                        uint64_t *result) {
  float_bits bits = float_apply(node->op, node->detail, node->width,
                                (float_bits)word_at(a, 1) << 64 | word_at(a, 0),
                                (float_bits)word_at(b, 1) << 64 | word_at(b, 0));
  result[0] = (uint64_t)bits;
  if (node->width > 64)
    result[1] = (uint64_t)(bits >> 64);
}

static uint64_t bitwise_word(enum term_op op, struct wide a, struct wide b, int index) {
  uint64_t left = word_at(a, index);
  switch (op) {
  case TERM_AND: return left & word_at(b, index);
  case TERM_OR: return left | word_at(b, index);
  case TERM_XOR: return left ^ word_at(b, index);
  case TERM_CONCAT: return bits_from(a, 64 * index - (int)b.width) | word_at(b, index);
  default: assert(op == TERM_NOT); return ~left;
  }
}

void wide_apply(const struct terms *terms, const struct term_node *node, const uint64_t *left,
                const uint64_t *right, uint64_t *result) {
  enum term_op op = node->op;
  unsigned width = node->width;
  struct wide a = {left, term_node(terms, node->operands[0])->width, 0};
  struct wide b = {right, term_node(terms, node->operands[1])->width, 0};
  switch (op) {
  case TERM_EXTRACT: slice(a, (int)node_extract_low(node), width, result); break;
  case TERM_ZEXT: slice(a, 0, width, result); break;
  case TERM_SEXT: slice(as_signed(a), 0, width, result); break;
  case TERM_SHL: slice(a, -shift_amount(b), width, result); break;
  case TERM_LSHR: slice(a, shift_amount(b), width, result); break;
  case TERM_ASHR: slice(as_signed(a), shift_amount(b), width, result); break;
  case TERM_ADD:
  case TERM_SUB: add(a, b, op == TERM_SUB, width, result); break;
  case TERM_MUL: multiply(a, b, width, result); break;
  case TERM_UDIV:
  case TERM_SDIV:
  case TERM_UREM:
  case TERM_SREM: divide_as(op, a, b, result); break;
  case TERM_EQ: *result = !is_less(a, b) && !is_less(b, a); break;
  case TERM_ULT: *result = is_less(a, b); break;
  case TERM_SLT: *result = is_negative(a) == is_negative(b) ? is_less(a, b) : is_negative(a); break;
  case TERM_SADD_OVERFLOWS:
  case TERM_SSUB_OVERFLOWS:
  case TERM_SMUL_OVERFLOWS:
  case TERM_UMUL_OVERFLOWS: *result = overflows(op, a, b); break;
  default:
    if (term_op_is_float(op))
      apply_float(node, a, b, result);
    else
      for (int i = 0; i < (int)width_words(width); i++)
        result[i] = bitwise_word(op, a, b, i);
  }
  wide_trim(result, width);
}
