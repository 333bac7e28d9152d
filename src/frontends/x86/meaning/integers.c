// Moves and arithmetic on general registers.
#include "frontends/x86/meaning/lifter.h"

enum { KEEPS_RESULT, DROPS_RESULT };

static unsigned own_width(const struct lifter *lifter) { return lifter->operands[0].size; }

LIFT(move) { write_operand(lifter, 0, read_operand(lifter, 1)); }

// `op` says whether it has a sign.
LIFT(extend) {
  ref value = read_operand(lifter, 1);
  write_operand(lifter, 0, node_extend(lifter->graph, value, own_width(lifter), meaning->op));
}

LIFT(load_address) {
  write_operand(lifter, 0, effective_address(lifter, &lifter->operands[1], own_width(lifter)));
}

// The memory comes first, since its address may use the register.
static void write_pair(struct lifter *lifter, ref first, ref second) {
  bool is_memory = lifter->operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY;
  write_operand(lifter, !is_memory, is_memory ? first : second);
  write_operand(lifter, is_memory, is_memory ? second : first);
}

LIFT(exchange) {
  ref a = read_operand(lifter, 0), b = read_operand(lifter, 1);
  write_pair(lifter, b, a);
}

LIFT(widen_accumulator) {
  set_general(lifter, RAX,
              SIGN_EXTEND(get_general(lifter, RAX, meaning->width / 2), meaning->width));
}

LIFT(spread_sign) {
  set_general(lifter, RDX,
              WITH(ASHR, get_general(lifter, RAX, meaning->width), meaning->width - 1));
}

LIFT(push) { push_value(lifter, read_operand(lifter, 0)); }
LIFT(pop) { write_operand(lifter, 0, pop_value(lifter, own_width(lifter))); }

LIFT(leave) {
  set_general(lifter, RSP, get_part(lifter, RBP));
  set_general(lifter, RBP, pop_value(lifter, lifter->instruction.operand_width));
}

LIFT(arithmetic) {
  ref a = read_operand(lifter, 0), b = read_operand(lifter, 1);
  ref result = node_binary(lifter->graph, meaning->op, a, b);
  set_flags(lifter,
            meaning->op == OP_ADD   ? FLAGS_OF_SUM
            : meaning->op == OP_SUB ? FLAGS_OF_DIFFERENCE
                                    : FLAGS_OF_LOGIC,
            a, b, result);
  if (meaning->detail == KEEPS_RESULT)
    write_operand(lifter, 0, result);
}

// Gives the result, and the carry out in place of the carry in.
static ref add_with(struct lifter *lifter, enum opcode op, ref a, ref b, ref *carry) {
  ref plain = node_binary(lifter->graph, op, a, b);
  ref result = node_binary(lifter->graph, op, plain, ZERO_EXTEND(*carry, WIDTH(a)));
  ref early = op == OP_ADD ? APPLY(ULT, plain, a) : APPLY(ULT, a, b);
  ref late = APPLY(AND, *carry, WITH(EQ, op == OP_ADD ? result : plain, 0));
  *carry = APPLY(OR, early, late);
  return result;
}

LIFT(arithmetic_with_carry) {
  ref a = read_operand(lifter, 0), b = read_operand(lifter, 1);
  ref carry = get_flag(lifter, FLAG_CARRY), result = add_with(lifter, meaning->op, a, b, &carry);
  ref differ = APPLY(XOR, a, b), changes = APPLY(XOR, a, result);
  set_flags_with(
      lifter, result, carry,
      sign_of(lifter, APPLY(AND, meaning->op == OP_ADD ? NOT(differ) : differ, changes)));
  set_flag(lifter, FLAG_ADJUST, EXTRACT(APPLY(XOR, differ, result), 4, 1));
  write_operand(lifter, 0, result);
}

// `op` says whether its carry is the overflow flag.
LIFT(add_in_chain) {
  ref a = read_operand(lifter, 0), b = read_operand(lifter, 1);
  ref carry = meaning->op ? get_overflow(lifter) : get_flag(lifter, FLAG_CARRY);
  write_operand(lifter, 0, add_with(lifter, OP_ADD, a, b, &carry));
  if (meaning->op)
    set_overflow(lifter, carry);
  else
    set_flag(lifter, FLAG_CARRY, carry);
}

LIFT(count_by_one) {
  ref a = read_operand(lifter, 0), one = NUMBER(WIDTH(a), 1), carry = get_flag(lifter, FLAG_CARRY);
  ref result = node_binary(lifter->graph, meaning->op, a, one);
  set_flags(lifter, meaning->op == OP_ADD ? FLAGS_OF_SUM : FLAGS_OF_DIFFERENCE, a, one, result);
  set_flag(lifter, FLAG_CARRY, carry);
  write_operand(lifter, 0, result);
}

LIFT(negate) {
  ref a = read_operand(lifter, 0), zero = NUMBER(WIDTH(a), 0), result = APPLY(SUB, zero, a);
  set_flags(lifter, FLAGS_OF_DIFFERENCE, zero, a, result);
  write_operand(lifter, 0, result);
}

LIFT(invert) { write_operand(lifter, 0, NOT(read_operand(lifter, 0))); }

// Of a product, or a remainder and a quotient.
static void set_halves(struct lifter *lifter, ref high, ref low) {
  set_general(lifter, RAX, WIDTH(low) == 8 ? CONCAT(high, low) : low);
  if (WIDTH(low) > 8)
    set_general(lifter, RDX, high);
}

// `op` says whether it has a sign.
LIFT(multiply) {
  unsigned count = lifter->instruction.operand_count_visible;
  ref b = read_operand(lifter, count - 1);
  ref a = count > 1 ? read_operand(lifter, count - 2) : get_general(lifter, RAX, WIDTH(b));
  ref low = APPLY(MUL, a, b);
  ref overflows = meaning->op ? TERM(SMUL_OVERFLOWS, 1, a, b) : TERM(UMUL_OVERFLOWS, 1, a, b);
  set_flags_with(lifter, low, overflows, overflows);
  if (count > 1)
    write_operand(lifter, 0, low);
  else
    set_halves(lifter, node_high_product(lifter->graph, a, b, meaning->op), low);
}

LIFT(multiply_without_flags) {
  ref b = read_operand(lifter, 2), a = get_general(lifter, RDX, WIDTH(b));
  write_operand(lifter, 1, APPLY(MUL, a, b));
  write_operand(lifter, 0, node_high_product(lifter->graph, a, b, false));
}

// Compilers nearly always extend a dividend that has one word.
LIFT(divide) {
  bool is_signed = meaning->op == OP_SDIV;
  ref divisor = read_operand(lifter, 0);
  unsigned width = WIDTH(divisor);
  ref low = get_general(lifter, RAX, width);
  ref high = width == 8 ? EXTRACT(get_part(lifter, RAX), 8, 8) : get_general(lifter, RDX, width);
  bool is_extended =
      is_signed ? high == WITH(ASHR, low, width - 1) : node_is_number(lifter->graph, high, 0);
  ref dividend = is_extended ? low : CONCAT(high, low);
  divisor = node_extend(lifter->graph, divisor, WIDTH(dividend), is_signed);
  if (is_signed && !is_extended) // the one division that would be an overflow of its own
    lifter_check(lifter, CHECK_QUOTIENT_FITS,
                 NOT(APPLY(AND, WITH(EQ, high, width_sign(width)), WITH(EQ, low, 0))));
  ref whole = node_binary(lifter->graph, meaning->op, dividend, divisor);
  ref quotient = EXTRACT(whole, 0, width);
  lifter_check(lifter, CHECK_QUOTIENT_FITS,
               is_signed || is_extended
                   ? APPLY(EQ, whole, node_extend(lifter->graph, quotient, WIDTH(whole), is_signed))
                   : APPLY(ULT, high, EXTRACT(divisor, 0, width)));
  ref remainder = node_binary(lifter->graph, is_signed ? OP_SREM : OP_UREM, dividend, divisor);
  set_halves(lifter, EXTRACT(remainder, 0, width), quotient);
}

LIFT(exchange_and_add) {
  ref a = read_operand(lifter, 0), b = read_operand(lifter, 1), sum = APPLY(ADD, a, b);
  set_flags(lifter, FLAGS_OF_SUM, a, b, sum);
  write_pair(lifter, sum, a);
}

// Where the condition fails, not even the upper half is cleared.
static void set_general_if(struct lifter *lifter, ref condition, enum part part, ref value) {
  ref old = get_part(lifter, part);
  set_general(lifter, part, value);
  set_part(lifter, part, SELECT(condition, get_part(lifter, part), old));
}

LIFT(compare_and_exchange) {
  ref old = read_operand(lifter, 0), given = read_operand(lifter, 1);
  ref expected = get_general(lifter, RAX, WIDTH(old)), is_equal = APPLY(EQ, expected, old);
  const ZydisDecodedOperand *place = &lifter->operands[0];
  set_flags(lifter, FLAGS_OF_DIFFERENCE, expected, old, APPLY(SUB, expected, old));
  if (place->type == ZYDIS_OPERAND_TYPE_REGISTER && place->size == 32)
    set_general_if(lifter, is_equal, general_register(place->reg.value), given);
  else
    write_operand(lifter, 0, SELECT(is_equal, given, old));
  set_general_if(lifter, NOT(is_equal), RAX, old);
}

static ref get_pair(struct lifter *lifter, enum part high, enum part low, unsigned width) {
  ref upper = get_general(lifter, high, width);
  return CONCAT(upper, get_general(lifter, low, width));
}

LIFT(compare_and_exchange_pair) {
  unsigned width = meaning->width;
  if (width == 64)
    lifter_check(lifter, CHECK_ALIGNED_VECTOR,
                 WITH(ULT, WITH(AND, operand_address(lifter, 0, 0), 15), 1));
  ref old = read_operand(lifter, 0), is_equal = APPLY(EQ, get_pair(lifter, RDX, RAX, width), old);
  write_operand(lifter, 0, SELECT(is_equal, get_pair(lifter, RCX, RBX, width), old));
  set_flag(lifter, FLAG_ZERO, is_equal);
  set_general_if(lifter, NOT(is_equal), RAX, EXTRACT(old, 0, width));
  set_general_if(lifter, NOT(is_equal), RDX, EXTRACT(old, width, width));
}

LIFT(move_if) {
  ref value = read_operand(lifter, 1), old = read_operand(lifter, 0);
  write_operand(lifter, 0, SELECT(get_condition(lifter, lifter->instruction.opcode), value, old));
}

LIFT(set_if) {
  write_operand(lifter, 0, ZERO_EXTEND(get_condition(lifter, lifter->instruction.opcode), 8));
}

// `op` is the new value, or 2 for the opposite of the old.
LIFT(change_carry) {
  set_flag(lifter, FLAG_CARRY,
           meaning->op == 2 ? NOT(get_flag(lifter, FLAG_CARRY)) : NUMBER(1, meaning->op));
}

LIFT(change_direction) { set_part(lifter, FLAG_DIRECTION, NUMBER(1, meaning->op)); }

LIFT(load_flags) {
  ref flags = EXTRACT(get_flag_word(lifter), 0, 8);
  set_general(lifter, RAX, CONCAT(flags, get_general(lifter, RAX, 8)));
}

LIFT(store_flags) { set_flag_word(lifter, EXTRACT(get_part(lifter, RAX), 8, 8)); }
LIFT(push_flags) { push_value(lifter, ZERO_EXTEND(get_flag_word(lifter), 64)); }
LIFT(pop_flags) { set_flag_word(lifter, pop_value(lifter, 64)); }

LIFT(translate) {
  ref index = ZERO_EXTEND(get_general(lifter, RAX, 8), 64);
  set_general(lifter, RAX, load_from(lifter, 8, APPLY(ADD, get_part(lifter, RBX), index), 0));
}

#define CONDITIONAL(name) ROW(CMOV##name, move_if), ROW(SET##name, set_if)

MEANINGS(integer_meanings) = {
    ROW(MOV, move),
    ROW(MOVNTI, move),
    ROW(MOVZX, extend, false),
    ROW(MOVSX, extend, true),
    ROW(MOVSXD, extend, true),
    ROW(LEA, load_address),
    ROW(XCHG, exchange),
    ROW(XLAT, translate),
    ROW(CBW, widen_accumulator, .width = 16),
    ROW(CWDE, widen_accumulator, .width = 32),
    ROW(CDQE, widen_accumulator, .width = 64),
    ROW(CWD, spread_sign, .width = 16),
    ROW(CDQ, spread_sign, .width = 32),
    ROW(CQO, spread_sign, .width = 64),
    ROW(PUSH, push),
    ROW(POP, pop),
    ROW(LEAVE, leave),

    ROW(ADD, arithmetic, OP_ADD),
    ROW(SUB, arithmetic, OP_SUB),
    ROW(AND, arithmetic, OP_AND),
    ROW(OR, arithmetic, OP_OR),
    ROW(XOR, arithmetic, OP_XOR),
    ROW(CMP, arithmetic, OP_SUB, .detail = DROPS_RESULT),
    ROW(TEST, arithmetic, OP_AND, .detail = DROPS_RESULT),
    ROW(ADC, arithmetic_with_carry, OP_ADD),
    ROW(SBB, arithmetic_with_carry, OP_SUB),
    ROW(ADCX, add_in_chain, false),
    ROW(ADOX, add_in_chain, true),
    ROW(INC, count_by_one, OP_ADD),
    ROW(DEC, count_by_one, OP_SUB),
    ROW(NEG, negate),
    ROW(NOT, invert),
    ROW(MUL, multiply, false),
    ROW(IMUL, multiply, true),
    ROW(MULX, multiply_without_flags),
    ROW(DIV, divide, OP_UDIV),
    ROW(IDIV, divide, OP_SDIV),

    ROW(XADD, exchange_and_add),
    ROW(CMPXCHG, compare_and_exchange),
    ROW(CMPXCHG8B, compare_and_exchange_pair, .width = 32),
    ROW(CMPXCHG16B, compare_and_exchange_pair, .width = 64),

    CONDITIONAL(O),
    CONDITIONAL(NO),
    CONDITIONAL(B),
    CONDITIONAL(NB),
    CONDITIONAL(Z),
    CONDITIONAL(NZ),
    CONDITIONAL(BE),
    CONDITIONAL(NBE),
    CONDITIONAL(S),
    CONDITIONAL(NS),
    CONDITIONAL(P),
    CONDITIONAL(NP),
    CONDITIONAL(L),
    CONDITIONAL(NL),
    CONDITIONAL(LE),
    CONDITIONAL(NLE),

    ROW(CLC, change_carry, 0),
    ROW(STC, change_carry, 1),
    ROW(CMC, change_carry, 2),
    ROW(CLD, change_direction, 0),
    ROW(STD, change_direction, 1),
    ROW(LAHF, load_flags),
    ROW(SAHF, store_flags),
    ROW(PUSHFQ, push_flags),
    ROW(POPFQ, pop_flags),
};
