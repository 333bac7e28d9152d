// Integer arithmetic and logic on vectors.
#include "frontends/x86/meaning/lifter.h"

// What is done to two lanes, besides the opcodes up to OP_XOR.
enum lane_operation {
  AND_NOT = OP_XOR + 1,
  EQUAL,
  GREATER,
  LEAST,
  MOST,
  SATURATED_SUM,
  SATURATED_DIFFERENCE,
  AVERAGE,
  HIGH_PRODUCT,
  ROUNDED_PRODUCT,
  EVEN_PRODUCT,
  SUM_OF_PRODUCTS,
  SUM_OF_MIXED_PRODUCTS,
  WITH_SIGN_OF,
  SUM_OF_DISTANCES,
};
enum { UNSIGNED, SIGNED };

static ref widened(struct lifter *lifter, ref value, unsigned low, unsigned width, unsigned to,
                   bool is_signed) {
  return node_extend(lifter->graph, EXTRACT(value, low, width), to, is_signed);
}

static ref distance(struct lifter *lifter, ref a, ref b) {
  ref up = APPLY(SUB, b, a), down = APPLY(SUB, a, b);
  return ZERO_EXTEND(SELECT(APPLY(ULT, a, b), up, down), 16);
}

static ref product_of_parts(struct lifter *lifter, ref a, ref b, unsigned part, unsigned to,
                            bool is_first_signed, bool is_second_signed) {
  unsigned half = WIDTH(a) / 2;
  ref first = widened(lifter, a, part * half, half, to, is_first_signed);
  return APPLY(MUL, first, widened(lifter, b, part * half, half, to, is_second_signed));
}

// These work in 32 or 64 bits, whatever the lanes' width.
static ref combine_widely(struct lifter *lifter, unsigned op, bool is_signed, ref a, ref b) {
  unsigned width = WIDTH(a);
  if (op == EVEN_PRODUCT)
    return product_of_parts(lifter, a, b, 0, 64, is_signed, is_signed);
  if (op == SUM_OF_PRODUCTS || op == SUM_OF_MIXED_PRODUCTS) {
    ref low = product_of_parts(lifter, a, b, 0, 32, op == SUM_OF_PRODUCTS, true);
    ref sum = APPLY(ADD, low, product_of_parts(lifter, a, b, 1, 32, op == SUM_OF_PRODUCTS, true));
    return op == SUM_OF_PRODUCTS ? sum : saturate(lifter, sum, width, true);
  }
  if (op == SUM_OF_DISTANCES) {
    ref sum = NUMBER(16, 0);
    for (unsigned low = 0; low < width; low += 8) {
      ref byte = EXTRACT(a, low, 8);
      sum = APPLY(ADD, sum, distance(lifter, byte, EXTRACT(b, low, 8)));
    }
    return ZERO_EXTEND(sum, width);
  }
  ref x = widened(lifter, a, 0, width, 32, is_signed),
      y = widened(lifter, b, 0, width, 32, is_signed);
  switch (op) {
  case SATURATED_SUM: return saturate(lifter, APPLY(ADD, x, y), width, is_signed);
  case SATURATED_DIFFERENCE: return saturate(lifter, APPLY(SUB, x, y), width, is_signed);
  case AVERAGE: return EXTRACT(WITH(ADD, APPLY(ADD, x, y), 1), 1, width);
  case HIGH_PRODUCT: return EXTRACT(APPLY(MUL, x, y), width, width);
  default: return EXTRACT(WITH(ADD, APPLY(MUL, x, y), 1 << 14), 15, width);
  }
}

static ref combine(struct lifter *lifter, const struct meaning *meaning, ref a, ref b) {
  enum opcode less = meaning->detail == SIGNED ? OP_SLT : OP_ULT;
  ref zero = NUMBER(WIDTH(a), 0);
  switch (meaning->op) {
  case 0 ... OP_XOR: return node_binary(lifter->graph, meaning->op, a, b);
  case AND_NOT: return a == b ? zero : APPLY(AND, NOT(a), b);
  case EQUAL: return SIGN_EXTEND(APPLY(EQ, a, b), WIDTH(a));
  case GREATER: return SIGN_EXTEND(APPLY(SLT, b, a), WIDTH(a));
  case LEAST: return SELECT(node_binary(lifter->graph, less, b, a), b, a);
  case MOST: return SELECT(node_binary(lifter->graph, less, a, b), b, a);
  case WITH_SIGN_OF: {
    ref rest = SELECT(WITH(EQ, b, 0), zero, a), negation = APPLY(SUB, zero, a);
    return SELECT(sign_of(lifter, b), negation, rest);
  }
  default: return combine_widely(lifter, meaning->op, meaning->detail == SIGNED, a, b);
  }
}

LIFT(each) {
  struct lanes a = first_source(lifter, meaning->width), b = last_source(lifter, meaning->width);
  for (unsigned i = 0; i < a.count; i++)
    a.at[i] = combine(lifter, meaning, a.at[i], b.at[i]);
  write_lanes(lifter, 0, &a);
}

LIFT(pairs) {
  struct lanes a = pair_members(lifter, meaning->width, 0),
               b = pair_members(lifter, meaning->width, 1);
  for (unsigned i = 0; i < a.count; i++)
    a.at[i] = combine(lifter, meaning, a.at[i], b.at[i]);
  write_lanes(lifter, 0, &a);
}

LIFT(absolute) {
  struct lanes a = last_source(lifter, meaning->width);
  for (unsigned i = 0; i < a.count; i++) {
    ref negation = APPLY(SUB, NUMBER(meaning->width, 0), a.at[i]);
    a.at[i] = SELECT(sign_of(lifter, a.at[i]), negation, a.at[i]);
  }
  write_lanes(lifter, 0, &a);
}

// A count of the width or more shifts everything out.
static ref shifted(struct lifter *lifter, enum opcode op, ref value, ref count) {
  unsigned width = WIDTH(value);
  ref rest = op == OP_ASHR ? WITH(ASHR, value, width - 1) : NUMBER(width, 0);
  ref result =
      node_binary(lifter->graph, op, value, WITH(AND, EXTRACT(count, 0, width), width - 1));
  return SELECT(WITH(ULT, count, width), result, rest);
}

// `detail` says whether each lane has a count of its own.
LIFT(shift) {
  bool is_immediate = operand_count(lifter) < lifter->instruction.operand_count_visible;
  struct lanes a = (is_immediate ? last_source : first_source)(lifter, meaning->width);
  struct lanes counts = is_immediate ? (struct lanes){{NUMBER(64, immediate_byte(lifter))}, 1}
                                     : last_source(lifter, meaning->detail ? meaning->width : 64);
  for (unsigned i = 0; i < a.count; i++)
    a.at[i] = shifted(lifter, meaning->op, a.at[i], counts.at[meaning->detail ? i : 0]);
  write_lanes(lifter, 0, &a);
}

// `width` is that of the lanes whose signs count, or 0 for all bits.
LIFT(test) {
  struct lanes a = first_source(lifter, 64), b = last_source(lifter, 64);
  uint64_t mask = !meaning->width ? UINT64_MAX : width_sign(64) | width_sign(meaning->width);
  ref common = NUMBER(64, 0), missing = common;
  for (unsigned i = 0; i < a.count; i++) {
    common = APPLY(OR, common, APPLY(AND, a.at[i], b.at[i]));
    missing = APPLY(OR, missing, APPLY(AND, NOT(a.at[i]), b.at[i]));
  }
  ref is_zero = WITH(EQ, WITH(AND, common, mask), 0);
  set_test_flags(lifter, is_zero, WITH(EQ, WITH(AND, missing, mask), 0));
}

LIFT(find_least) {
  struct lanes a = last_source(lifter, 16), result = {{a.at[0], NUMBER(16, 0)}, 2};
  for (unsigned i = 1; i < a.count; i++) {
    ref is_less = APPLY(ULT, a.at[i], result.at[0]);
    result.at[0] = SELECT(is_less, a.at[i], result.at[0]);
    result.at[1] = SELECT(is_less, NUMBER(16, i), result.at[1]);
  }
  write_lanes(lifter, 0, &result);
}

LIFT(sliding_distances) {
  struct lanes a = first_source(lifter, 8), b = last_source(lifter, 8),
               result = {.count = a.count / 2};
  for (unsigned i = 0; i < result.count; i++) {
    unsigned control = immediate_byte(lifter) >> 3 * (i / 8), first = i / 8 * 16;
    result.at[i] = NUMBER(16, 0);
    for (unsigned k = 0; k < 4; k++)
      result.at[i] = APPLY(ADD, result.at[i],
                           distance(lifter, a.at[first + (control & 4) + i % 8 + k],
                                    b.at[first + (control & 3) * 4 + k]));
  }
  write_lanes(lifter, 0, &result);
}

// The runtime gives the matches, and above them the lengths of the two strings. `op` says whether
// the lengths are in registers, and `detail` whether the result is a mask.
LIFT(compare_strings) {
  enum { ARE_WORDS = 1, IS_LAST_OR_WIDE = 0x40 };
  struct lanes a = first_source(lifter, 64), b = last_source(lifter, 64), mask = {0};
  unsigned control = immediate_byte(lifter), count = control & ARE_WORDS ? 8 : 16;
  unsigned width = lifter->instruction.operand_width == 64 ? 64 : 32;
  ref lengths[2];
  for (unsigned i = 0; i < 2; i++)
    lengths[i] =
        meaning->op ? SIGN_EXTEND(get_general(lifter, i ? RDX : RAX, width), 64) : NUMBER(64, 0);
  ref all = HELPER("__x86_compare_strings", 32, a.at[0], a.at[1], b.at[0], b.at[1], lengths[0],
                   lengths[1], NUMBER(32, control | meaning->op << 8));
  ref matches = WITH(AND, all, 0xffff), is_empty = WITH(EQ, matches, 0);
  set_test_flags(lifter, WITH(ULT, EXTRACT(all, 24, 8), count), NOT(is_empty));
  set_flag(lifter, FLAG_SIGN, WITH(ULT, EXTRACT(all, 16, 8), count));
  set_overflow(lifter, EXTRACT(matches, 0, 1));
  if (!meaning->detail) {
    ref index = control & IS_LAST_OR_WIDE
                    ? WITH(XOR, node_unary(lifter->graph, OP_LEADING_ZEROS, matches), 31)
                    : node_unary(lifter->graph, OP_TRAILING_ZEROS, matches);
    set_general(lifter, RCX, SELECT(is_empty, NUMBER(32, count), index));
    return;
  }
  for (; mask.count < count && control & IS_LAST_OR_WIDE; mask.count++)
    mask.at[mask.count] = SIGN_EXTEND(EXTRACT(matches, mask.count, 1), 128 / count);
  set_vector(lifter, 0, mask.count ? &mask : &(struct lanes){{matches}, 1});
}

#define UP_TO_WORDS(name, function, op, detail) \
  ROWS(name##B, function, op, 8, detail), ROWS(name##W, function, op, 16, detail)
#define UP_TO_DOUBLES(name, function, op, detail) \
  UP_TO_WORDS(name, function, op, detail), ROWS(name##D, function, op, 32, detail)
#define ALL_WIDTHS(name, op) UP_TO_DOUBLES(name, each, op, 0), ROWS(name##Q, each, op, 64)
#define LOGIC(name, op) \
  ROWS(P##name, each, op, 64), ROWS(name##PS, each, op, 64), ROWS(name##PD, each, op, 64)
#define SHIFTS(name, op) \
  ROWS(name##W, shift, op, 16), ROWS(name##D, shift, op, 32), ROW(V##name##VD, shift, op, 32, true)

MEANINGS(vector_meanings) = {
    LOGIC(AND, OP_AND),
    LOGIC(OR, OP_OR),
    LOGIC(XOR, OP_XOR),
    LOGIC(ANDN, AND_NOT),
    ALL_WIDTHS(PADD, OP_ADD),
    ALL_WIDTHS(PSUB, OP_SUB),
    ALL_WIDTHS(PCMPEQ, EQUAL),
    ALL_WIDTHS(PCMPGT, GREATER),
    UP_TO_DOUBLES(PMINS, each, LEAST, SIGNED),
    UP_TO_DOUBLES(PMINU, each, LEAST, UNSIGNED),
    UP_TO_DOUBLES(PMAXS, each, MOST, SIGNED),
    UP_TO_DOUBLES(PMAXU, each, MOST, UNSIGNED),
    UP_TO_DOUBLES(PSIGN, each, WITH_SIGN_OF, 0),
    UP_TO_DOUBLES(PABS, absolute, 0, 0),
    UP_TO_WORDS(PADDS, each, SATURATED_SUM, SIGNED),
    UP_TO_WORDS(PADDUS, each, SATURATED_SUM, UNSIGNED),
    UP_TO_WORDS(PSUBS, each, SATURATED_DIFFERENCE, SIGNED),
    UP_TO_WORDS(PSUBUS, each, SATURATED_DIFFERENCE, UNSIGNED),
    UP_TO_WORDS(PAVG, each, AVERAGE, UNSIGNED),

    ROWS(PMULLW, each, OP_MUL, 16),
    ROWS(PMULLD, each, OP_MUL, 32),
    ROWS(PMULHW, each, HIGH_PRODUCT, 16, SIGNED),
    ROWS(PMULHUW, each, HIGH_PRODUCT, 16, UNSIGNED),
    ROWS(PMULHRSW, each, ROUNDED_PRODUCT, 16, SIGNED),
    ROWS(PMULDQ, each, EVEN_PRODUCT, 64, SIGNED),
    ROWS(PMULUDQ, each, EVEN_PRODUCT, 64, UNSIGNED),
    ROWS(PMADDWD, each, SUM_OF_PRODUCTS, 32),
    ROWS(PMADDUBSW, each, SUM_OF_MIXED_PRODUCTS, 16),
    ROWS(PSADBW, each, SUM_OF_DISTANCES, 64),
    ROWS(MPSADBW, sliding_distances),
    ROWS(PHMINPOSUW, find_least),

    ROWS(PHADDW, pairs, OP_ADD, 16),
    ROWS(PHADDD, pairs, OP_ADD, 32),
    ROWS(PHSUBW, pairs, OP_SUB, 16),
    ROWS(PHSUBD, pairs, OP_SUB, 32),
    ROWS(PHADDSW, pairs, SATURATED_SUM, 16, SIGNED),
    ROWS(PHSUBSW, pairs, SATURATED_DIFFERENCE, 16, SIGNED),

    SHIFTS(PSLL, OP_SHL),
    SHIFTS(PSRL, OP_LSHR),
    SHIFTS(PSRA, OP_ASHR),
    ROWS(PSLLQ, shift, OP_SHL, 64),
    ROWS(PSRLQ, shift, OP_LSHR, 64),
    ROW(VPSLLVQ, shift, OP_SHL, 64, true),
    ROW(VPSRLVQ, shift, OP_LSHR, 64, true),

    ROWS(PTEST, test),
    ROW(VTESTPS, test, .width = 32),
    ROW(VTESTPD, test, .width = 64),
    ROWS(PCMPISTRI, compare_strings),
    ROWS(PCMPISTRM, compare_strings, .detail = true),
    ROWS(PCMPESTRI, compare_strings, true),
    ROWS(PCMPESTRM, compare_strings, true, .detail = true),
};
