// Shifts, rotations, and the instructions that test, count and move bits.
#include "frontends/x86/meaning/lifter.h"

// The last operand, as much of it as counts, and as wide as the value.
static ref shift_count(struct lifter *lifter, unsigned width) {
  ref count = read_operand(lifter, lifter->instruction.operand_count_visible - 1U);
  return WITH(AND, ZERO_EXTEND(count, width), width == 64 ? 63 : 31);
}

static ref bit_at(struct lifter *lifter, ref value, ref position) {
  return EXTRACT(APPLY(LSHR, value, WITH(AND, position, WIDTH(value) == 64 ? 63 : 31)), 0, 1);
}

// A count of 0 changes no flag. A rotation has no `result`, and changes only two.
static void set_shift_flags(struct lifter *lifter, ref count, ref result, ref carry, ref overflow) {
  ref is_zero = WITH(EQ, count, 0), old[FLAG_LESS + 1];
  bool is_known = node_is_known(lifter->graph, is_zero);
  if (node_is_number(lifter->graph, is_zero, 1))
    return;
  for (enum part flag = FLAG_CARRY; !is_known && flag <= FLAG_LESS; flag++)
    old[flag] = get_flag(lifter, flag);
  if (result)
    set_flags(lifter, FLAGS_OF_LOGIC, 0, 0, result);
  set_flag(lifter, FLAG_CARRY, carry);
  set_overflow(lifter, overflow);
  for (enum part flag = FLAG_CARRY; !is_known && flag <= FLAG_LESS; flag++)
    set_flag(lifter, flag, SELECT(is_zero, old[flag], get_flag(lifter, flag)));
}

static ref rest_of(struct lifter *lifter, unsigned whole, ref count) {
  return APPLY(SUB, NUMBER(WIDTH(count), whole), count);
}

static void finish_shift(struct lifter *lifter, bool is_left, ref value, ref count, ref result) {
  ref last = is_left ? rest_of(lifter, WIDTH(value), count) : WITH(SUB, count, 1);
  ref carry = lifter->instruction.mnemonic == ZYDIS_MNEMONIC_SAR
                  ? EXTRACT(APPLY(ASHR, value, WITH(AND, last, WIDTH(value) == 64 ? 63 : 31)), 0, 1)
                  : bit_at(lifter, value, last);
  set_shift_flags(lifter, count, result, carry, sign_of(lifter, APPLY(XOR, value, result)));
  write_operand(lifter, 0, result);
}

LIFT(shift) {
  ref value = read_operand(lifter, 0), count = shift_count(lifter, WIDTH(value));
  finish_shift(lifter, meaning->op == OP_SHL, value, count,
               node_binary(lifter->graph, meaning->op, value, count));
}

LIFT(shift_without_flags) {
  ref value = read_operand(lifter, 1);
  write_operand(lifter, 0,
                node_binary(lifter->graph, meaning->op, value, shift_count(lifter, WIDTH(value))));
}

// The count is below the width, and the other way is gone in two steps so that it may be 0.
static ref funnel(struct lifter *lifter, enum opcode op, ref value, ref filler, ref count) {
  enum opcode other = op == OP_SHL ? OP_LSHR : OP_SHL;
  unsigned width = WIDTH(value);
  ref kept = node_binary(lifter->graph, op, value, count);
  if (node_is_known(lifter->graph, count)) {
    uint64_t number = node_at(lifter->graph, count)->value;
    return number && number <= width
               ? APPLY(OR, kept, lifter_with(lifter, other, filler, width - number))
               : value;
  }
  ref rest = rest_of(lifter, width - 1, count);
  return APPLY(OR, kept,
               node_binary(lifter->graph, other, lifter_with(lifter, other, filler, 1), rest));
}

LIFT(shift_double) {
  ref value = read_operand(lifter, 0), filler = read_operand(lifter, 1);
  ref count = shift_count(lifter, WIDTH(value));
  ref result =
      WIDTH(value) == 16
          ? SELECT(WITH(ULT, count, 16),
                   funnel(lifter, meaning->op, value, filler, WITH(AND, count, 15)), filler)
          : funnel(lifter, meaning->op, value, filler, count);
  finish_shift(lifter, meaning->op == OP_SHL, value, count, result);
}

static ref rotated(struct lifter *lifter, enum opcode op, ref value, ref count) {
  return funnel(lifter, op, value, value, WITH(AND, count, WIDTH(value) - 1));
}

LIFT(rotate) {
  ref value = read_operand(lifter, 0), count = shift_count(lifter, WIDTH(value));
  ref result = rotated(lifter, meaning->op, value, count);
  set_shift_flags(lifter, count, 0,
                  meaning->op == OP_SHL ? EXTRACT(result, 0, 1) : sign_of(lifter, result),
                  sign_of(lifter, APPLY(XOR, value, result)));
  write_operand(lifter, 0, result);
}

LIFT(rotate_without_flags) {
  ref value = read_operand(lifter, 1);
  write_operand(lifter, 0, rotated(lifter, OP_LSHR, value, shift_count(lifter, WIDTH(value))));
}

LIFT(rotate_through_carry) {
  ref value = read_operand(lifter, 0);
  unsigned width = WIDTH(value);
  ref count = shift_count(lifter, width), whole = CONCAT(get_flag(lifter, FLAG_CARRY), value);
  ref steps = ZERO_EXTEND(width < 32 ? WITH(UREM, count, width + 1) : count, width + 1);
  whole = funnel(lifter, meaning->op, whole, whole, steps);
  ref result = EXTRACT(whole, 0, width);
  set_shift_flags(lifter, count, 0, EXTRACT(whole, width, 1),
                  sign_of(lifter, APPLY(XOR, value, result)));
  write_operand(lifter, 0, result);
}

// `op` changes the bit, or is OP_MOVE. A register's bit number may reach past the memory operand.
LIFT(test_bit) {
  ref number = read_operand(lifter, 1);
  unsigned width = WIDTH(number);
  if (lifter->operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY &&
      lifter->operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER) {
    ref words = WITH(ASHR, SIGN_EXTEND(number, 64), __builtin_ctz(width));
    lifter->memory = APPLY(ADD, operand_address(lifter, 0, 0), WITH(MUL, words, width / 8));
  }
  ref value = read_operand(lifter, 0), position = WITH(AND, number, width - 1);
  ref mask = APPLY(SHL, NUMBER(width, 1), position);
  set_flag(lifter, FLAG_CARRY, bit_at(lifter, value, position));
  if (meaning->op != OP_MOVE)
    write_operand(
        lifter, 0,
        node_binary(lifter->graph, meaning->op, value, meaning->op == OP_AND ? NOT(mask) : mask));
}

// For 0 the register stays as it was, which the manuals leave open but programs rely on.
LIFT(scan) {
  ref value = read_operand(lifter, 1), is_zero = WITH(EQ, value, 0);
  ref zeros = node_unary(lifter->graph, meaning->op, value);
  ref position = meaning->op == OP_LEADING_ZEROS ? WITH(XOR, zeros, WIDTH(value) - 1) : zeros;
  set_flags(lifter, FLAGS_OF_LOGIC, 0, 0, value);
  write_operand(lifter, 0, SELECT(is_zero, read_operand(lifter, 0), position));
}

LIFT(count_bits) {
  ref value = read_operand(lifter, 1), count = node_unary(lifter->graph, meaning->op, value);
  ref is_zero = WITH(EQ, value, 0);
  if (meaning->op == OP_POPCOUNT)
    set_test_flags(lifter, is_zero, NUMBER(1, 0));
  else
    set_test_flags(lifter, WITH(EQ, count, 0), is_zero);
  write_operand(lifter, 0, count);
}

// A 16-bit BSWAP is undefined.
LIFT(swap_bytes) {
  ref value = read_operand(lifter, lifter->instruction.operand_count_visible - 1U), bytes[8];
  unsigned count = WIDTH(value) / 8;
  for (unsigned i = 0; i < count; i++)
    bytes[count - 1 - i] = EXTRACT(value, 8 * i, 8);
  write_operand(lifter, 0, join_lanes(lifter, bytes, count));
}

static void finish_logic(struct lifter *lifter, ref result, ref carry) {
  set_flags_with(lifter, result, carry, NUMBER(1, 0));
  write_operand(lifter, 0, result);
}

LIFT(and_not) {
  ref a = NOT(read_operand(lifter, 1));
  finish_logic(lifter, APPLY(AND, a, read_operand(lifter, 2)), NUMBER(1, 0));
}

// `detail` says whether it isolates the bit.
LIFT(lowest_bit) {
  ref value = read_operand(lifter, 1), is_zero = WITH(EQ, value, 0);
  ref other = meaning->detail ? rest_of(lifter, 0, value) : WITH(SUB, value, 1);
  finish_logic(lifter, node_binary(lifter->graph, meaning->op, value, other),
               meaning->detail ? NOT(is_zero) : is_zero);
}

static ref byte_of(struct lifter *lifter, ref value, unsigned low) {
  return ZERO_EXTEND(EXTRACT(value, low, 8), WIDTH(value));
}

static ref keep_low_bits(struct lifter *lifter, ref value, ref count) {
  unsigned width = WIDTH(value);
  ref mask = NOT(APPLY(SHL, NUMBER(width, -1), WITH(AND, count, width - 1)));
  return SELECT(WITH(ULT, count, width), APPLY(AND, value, mask), value);
}

LIFT(clear_high_bits) {
  ref value = read_operand(lifter, 1), count = byte_of(lifter, read_operand(lifter, 2), 0);
  finish_logic(lifter, keep_low_bits(lifter, value, count), NOT(WITH(ULT, count, WIDTH(value))));
}

LIFT(extract_field) {
  ref value = read_operand(lifter, 1), control = read_operand(lifter, 2);
  unsigned width = WIDTH(value);
  ref start = byte_of(lifter, control, 0),
      shifted = APPLY(LSHR, value, WITH(AND, start, width - 1));
  ref field = keep_low_bits(lifter, shifted, byte_of(lifter, control, 8));
  finish_logic(lifter, SELECT(WITH(ULT, start, width), field, NUMBER(width, 0)), NUMBER(1, 0));
}

// `op` says whether it gathers the bits under the mask, or spreads bits out to there.
LIFT(move_bits) {
  ref value = read_operand(lifter, 1), mask = read_operand(lifter, 2);
  unsigned width = WIDTH(value);
  ref result = NUMBER(width, 0), taken = result;
  for (unsigned i = 0; i < width; i++) {
    ref bit = WITH(AND, WITH(LSHR, mask, i), 1), place = NUMBER(width, i);
    ref moved = APPLY(AND, APPLY(LSHR, value, meaning->op ? place : taken), bit);
    result = APPLY(OR, result, APPLY(SHL, moved, meaning->op ? taken : place));
    taken = APPLY(ADD, taken, bit);
  }
  write_operand(lifter, 0, result);
}

LIFT(crc32) {
  ref data = read_operand(lifter, 1), sum = EXTRACT(read_operand(lifter, 0), 0, 32);
  sum = HELPER("__x86_crc32", 32, sum, ZERO_EXTEND(data, 64), NUMBER(32, WIDTH(data)));
  write_operand(lifter, 0, sum);
}

MEANINGS(bit_meanings) = {
    ROW(SHL, shift, OP_SHL),
    ROW(SHR, shift, OP_LSHR),
    ROW(SAR, shift, OP_ASHR),
    ROW(SHLX, shift_without_flags, OP_SHL),
    ROW(SHRX, shift_without_flags, OP_LSHR),
    ROW(SARX, shift_without_flags, OP_ASHR),
    ROW(SHLD, shift_double, OP_SHL),
    ROW(SHRD, shift_double, OP_LSHR),
    ROW(ROL, rotate, OP_SHL),
    ROW(ROR, rotate, OP_LSHR),
    ROW(RORX, rotate_without_flags),
    ROW(RCL, rotate_through_carry, OP_SHL),
    ROW(RCR, rotate_through_carry, OP_LSHR),

    ROW(BT, test_bit, OP_MOVE),
    ROW(BTS, test_bit, OP_OR),
    ROW(BTR, test_bit, OP_AND),
    ROW(BTC, test_bit, OP_XOR),
    ROW(BSF, scan, OP_TRAILING_ZEROS),
    ROW(BSR, scan, OP_LEADING_ZEROS),
    ROW(TZCNT, count_bits, OP_TRAILING_ZEROS),
    ROW(LZCNT, count_bits, OP_LEADING_ZEROS),
    ROW(POPCNT, count_bits, OP_POPCOUNT),
    ROW(BSWAP, swap_bytes),
    ROW(MOVBE, swap_bytes),

    ROW(ANDN, and_not),
    ROW(BLSI, lowest_bit, OP_AND, .detail = true),
    ROW(BLSR, lowest_bit, OP_AND),
    ROW(BLSMSK, lowest_bit, OP_XOR),
    ROW(BZHI, clear_high_bits),
    ROW(BEXTR, extract_field),
    ROW(PEXT, move_bits, true),
    ROW(PDEP, move_bits, false),
    ROW(CRC32, crc32),
};
