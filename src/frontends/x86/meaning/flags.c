#include "frontends/x86/meaning/lifter.h"

enum { ALL_FLAGS = (1 << (FLAG_LESS - FLAG_CARRY + 1)) - 1 };
enum {
  BIT_CARRY = 0,
  BIT_PARITY = 2,
  BIT_ADJUST = 4,
  BIT_ZERO = 6,
  BIT_SIGN = 7,
  BIT_DIRECTION = 10,
  BIT_OVERFLOW = 11
};
enum { ALWAYS_SET = 0x202 };

static ref work_out(struct lifter *lifter, enum part flag) {
  const struct pending_flags *of = &lifter->flags;
  bool is_sum = of->kind == FLAGS_OF_SUM, is_difference = of->kind == FLAGS_OF_DIFFERENCE;
  switch (flag) {
  case FLAG_CARRY:
    return is_sum          ? APPLY(ULT, of->result, of->a)
           : is_difference ? APPLY(ULT, of->a, of->b)
                           : NUMBER(1, 0);
  case FLAG_PARITY:
    return NOT(EXTRACT(node_unary(lifter->graph, OP_POPCOUNT, EXTRACT(of->result, 0, 8)), 0, 1));
  case FLAG_ADJUST:
    return is_sum || is_difference
               ? EXTRACT(APPLY(XOR, APPLY(XOR, of->a, of->b), of->result), BIT_ADJUST, 1)
               : NUMBER(1, 0);
  case FLAG_ZERO: return is_difference ? APPLY(EQ, of->a, of->b) : WITH(EQ, of->result, 0);
  case FLAG_SIGN: return sign_of(lifter, of->result);
  default:
    if (is_difference)
      return APPLY(SLT, of->a, of->b);
    ref sign = sign_of(lifter, of->result);
    return is_sum ? APPLY(XOR, sign, TERM(SADD_OVERFLOWS, 1, of->a, of->b)) : sign;
  }
}

ref get_flag(struct lifter *lifter, enum part flag) {
  return lifter->flags.mask >> (flag - FLAG_CARRY) & 1 ? work_out(lifter, flag)
                                                       : get_part(lifter, flag);
}

void set_flag(struct lifter *lifter, enum part flag, ref value) {
  lifter->flags.mask &= ~(1U << (flag - FLAG_CARRY));
  lifter->flags.below_or_equal = 0;
  set_part(lifter, flag, value);
}

ref get_overflow(struct lifter *lifter) {
  const struct pending_flags *of = &lifter->flags;
  if (of->mask == ALL_FLAGS && of->kind == FLAGS_OF_DIFFERENCE)
    return TERM(SSUB_OVERFLOWS, 1, of->a, of->b);
  ref sign = get_flag(lifter, FLAG_SIGN);
  return APPLY(XOR, sign, get_flag(lifter, FLAG_LESS));
}

void set_overflow(struct lifter *lifter, ref value) {
  set_flag(lifter, FLAG_LESS, APPLY(XOR, get_flag(lifter, FLAG_SIGN), value));
}

void set_flags(struct lifter *lifter, unsigned kind, ref a, ref b, ref result) {
  lifter->flags = (struct pending_flags){kind, ALL_FLAGS, a, b, result, 0};
}

void set_flags_with(struct lifter *lifter, ref result, ref carry, ref overflow) {
  set_flags(lifter, FLAGS_OF_LOGIC, 0, 0, result);
  set_flag(lifter, FLAG_CARRY, carry);
  set_overflow(lifter, overflow);
}

void set_test_flags(struct lifter *lifter, ref zero, ref carry) {
  for (enum part flag = FLAG_CARRY; flag <= FLAG_LESS; flag++)
    set_flag(lifter, flag, flag == FLAG_ZERO ? zero : flag == FLAG_CARRY ? carry : NUMBER(1, 0));
}

static ref or_zero(struct lifter *lifter, enum part flag) {
  ref other = get_flag(lifter, flag);
  return APPLY(OR, other, get_flag(lifter, FLAG_ZERO));
}

ref get_condition(struct lifter *lifter, unsigned code) {
  static const enum part tested[] = {0,         FLAG_CARRY,  FLAG_ZERO, 0,
                                     FLAG_SIGN, FLAG_PARITY, FLAG_LESS, 0};
  enum { OVERFLOW = 0, BELOW_OR_EQUAL = 3 };
  unsigned pair = code >> 1 & 7;
  ref holds = tested[pair]                   ? get_flag(lifter, tested[pair])
              : pair == OVERFLOW             ? get_overflow(lifter)
              : pair != BELOW_OR_EQUAL       ? or_zero(lifter, FLAG_LESS)
              : lifter->flags.below_or_equal ? lifter->flags.below_or_equal
                                             : or_zero(lifter, FLAG_CARRY);
  return code & 1 ? NOT(holds) : holds;
}

static const uint8_t low_bits[] = {BIT_CARRY, BIT_PARITY, BIT_ADJUST, BIT_ZERO, BIT_SIGN};

static ref with_bit(struct lifter *lifter, ref word, ref flag, unsigned bit) {
  return APPLY(OR, word, WITH(SHL, ZERO_EXTEND(flag, 16), bit));
}

ref get_flag_word(struct lifter *lifter) {
  ref word = with_bit(lifter, NUMBER(16, ALWAYS_SET), get_overflow(lifter), BIT_OVERFLOW);
  for (unsigned i = 0; i < COUNT_OF(low_bits); i++)
    word = with_bit(lifter, word, get_flag(lifter, FLAG_CARRY + i), low_bits[i]);
  return with_bit(lifter, word, get_part(lifter, FLAG_DIRECTION), BIT_DIRECTION);
}

void set_flag_word(struct lifter *lifter, ref word) {
  ref overflow = WIDTH(word) > 8 ? EXTRACT(word, BIT_OVERFLOW, 1) : get_overflow(lifter);
  for (unsigned i = 0; i < COUNT_OF(low_bits); i++)
    set_flag(lifter, FLAG_CARRY + i, EXTRACT(word, low_bits[i], 1));
  set_overflow(lifter, overflow);
  if (WIDTH(word) > 8)
    set_part(lifter, FLAG_DIRECTION, EXTRACT(word, BIT_DIRECTION, 1));
}
