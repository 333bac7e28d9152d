// The x87 unit. Its registers are named from the top of its stack, so a push renames them all.
// The stack is taken never to overflow.
#include "frontends/x86/meaning/lifter.h"

enum { C0 = 8, C1 = 9, C2 = 10, C3 = 14 };
// The bits of `detail`.
enum { POPS = 1, POPS_TWICE = 2, IS_INTEGER = 4, IS_REVERSED = 8, TRUNCATES = 16 };

static ref get_float(struct lifter *lifter, unsigned depth) {
  ref exponent = get_part(lifter, X87_EXPONENTS + depth);
  return CONCAT(exponent, get_part(lifter, X87_MANTISSAS + depth));
}

static void set_float(struct lifter *lifter, unsigned depth, ref value) {
  set_part(lifter, X87_MANTISSAS + depth, EXTRACT(value, 0, 64));
  set_part(lifter, X87_EXPONENTS + depth, EXTRACT(value, 64, 16));
}

static void turn(struct lifter *lifter, unsigned steps) {
  for (enum part first = X87_MANTISSAS; first <= X87_EXPONENTS; first += X87_DEPTH) {
    ref old[X87_DEPTH];
    for (unsigned i = 0; i < X87_DEPTH; i++)
      old[i] = get_part(lifter, first + i);
    for (unsigned i = 0; i < X87_DEPTH; i++)
      set_part(lifter, first + i, old[(i + steps) % X87_DEPTH]);
  }
}

static void push_float(struct lifter *lifter, ref value) {
  turn(lifter, X87_DEPTH - 1);
  set_float(lifter, 0, value);
}

static void pop_as_told(struct lifter *lifter, const struct meaning *meaning) {
  if (meaning->detail & (POPS | POPS_TWICE))
    turn(lifter, meaning->detail & (POPS | POPS_TWICE));
}

// The operand that the instruction's bytes name; NULL if it has none.
static const ZydisDecodedOperand *named_operand(const struct lifter *lifter) {
  for (unsigned i = 0; i < lifter->instruction.operand_count_visible; i++)
    if (lifter->operands[i].visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT)
      return &lifter->operands[i];
  return NULL;
}

static bool has_memory(const struct lifter *lifter) {
  return lifter->instruction.raw.modrm.mod != 3;
}
static unsigned named_depth(const struct lifter *lifter) {
  return lifter->instruction.raw.modrm.rm;
}

static ref memory_address(struct lifter *lifter) {
  return operand_address(lifter, (unsigned)(named_operand(lifter) - lifter->operands), 0);
}

static ref read_named(struct lifter *lifter, const struct meaning *meaning) {
  if (!has_memory(lifter))
    return get_float(lifter, named_depth(lifter));
  unsigned width = named_operand(lifter)->size;
  ref address = memory_address(lifter), value = load_from(lifter, min_u64(width, 64), address, 0);
  if (width == 80)
    return CONCAT(load_from(lifter, 16, WITH(ADD, address, 8), 0), value);
  return meaning->detail & IS_INTEGER ? TERM(SIGNED_TO_FLOAT, 80, SIGN_EXTEND(value, 64), 0)
                                      : FLOAT(FLOAT_TO_FLOAT, 80, value, 0);
}

static void require_usual_rounding(struct lifter *lifter) {
  if (!uses_float_environment(lifter))
    HELPER("__x86_require_usual_rounding", 0);
}

// Compilers change the rounding round these, in programs that have no other use for it.
static ref round_as_set(struct lifter *lifter, ref value) {
  if (uses_float_environment(lifter))
    return round_in_mode(lifter, value);
  ref mode = EXTRACT(HELPER("__x86_control_word", 32), 10, 2);
  ref result = round_float(lifter, value, ROUND_TO_ZERO);
  for (enum rounding rounding = ROUND_NEAREST; rounding < ROUND_TO_ZERO; rounding++) {
    ref rounded = round_float(lifter, value, rounding);
    result = SELECT(WITH(EQ, mode, rounding), rounded, result);
  }
  return result;
}

LIFT(load) { push_float(lifter, read_named(lifter, meaning)); }

LIFT(load_constant) {
  static const struct {
    uint16_t exponent;
    uint64_t mantissa;
  } constants[] = {{0x3fff, 0x8000000000000000},
                   {0x4000, 0xd49a784bcd1b8afe}, // 1, log2(10)
                   {0x3fff, 0xb8aa3b295c17f0bc},
                   {0x4000, 0xc90fdaa22168c235}, // log2(e), pi
                   {0x3ffd, 0x9a209a84fbcff799},
                   {0x3ffe, 0xb17217f7d1cf79ac}, // lg(2), ln(2)
                   {0, 0}};
  ref exponent = NUMBER(16, constants[named_depth(lifter)].exponent);
  push_float(lifter, CONCAT(exponent, NUMBER(64, constants[named_depth(lifter)].mantissa)));
}

LIFT(store) {
  ref value = get_float(lifter, 0);
  unsigned width = has_memory(lifter) ? named_operand(lifter)->size : 0;
  if (!width) {
    set_float(lifter, named_depth(lifter), value);
  } else if (meaning->detail & IS_INTEGER) {
    ref whole = meaning->detail & TRUNCATES ? value : round_as_set(lifter, value);
    store_to(lifter, memory_address(lifter), FLOAT(FLOAT_TO_SIGNED, width, whole, 0), 0);
  } else if (width == 80) {
    store_to(lifter, memory_address(lifter), EXTRACT(value, 0, 64), 0);
    store_to(lifter, WITH(ADD, memory_address(lifter), 8), EXTRACT(value, 64, 16), 0);
  } else {
    require_usual_rounding(lifter);
    store_to(lifter, memory_address(lifter), FLOAT(FLOAT_TO_FLOAT, width, value, 0), 0);
  }
  pop_as_told(lifter, meaning);
}

LIFT(exchange) {
  ref top = get_float(lifter, 0);
  set_float(lifter, 0, get_float(lifter, named_depth(lifter)));
  set_float(lifter, named_depth(lifter), top);
}

LIFT(discard) { pop_as_told(lifter, meaning); }

// A bit of the opcode says that the result goes to the named register.
LIFT(arithmetic) {
  bool is_to_named = !has_memory(lifter) && lifter->instruction.opcode & 4;
  ref named = read_named(lifter, meaning), top = get_float(lifter, 0);
  bool is_named_first = is_to_named == !(meaning->detail & IS_REVERSED);
  require_usual_rounding(lifter);
  set_float(lifter, is_to_named ? named_depth(lifter) : 0,
            term_in_mode(lifter, meaning->op, 80, is_named_first ? named : top,
                         is_named_first ? top : named));
  pop_as_told(lifter, meaning);
}

LIFT(change_sign) {
  ref exponent = get_part(lifter, X87_EXPONENTS);
  set_part(lifter, X87_EXPONENTS,
           meaning->op == OP_XOR ? WITH(XOR, exponent, 0x8000) : WITH(AND, exponent, 0x7fff));
}

LIFT(square_root) {
  require_usual_rounding(lifter);
  set_float(lifter, 0, FLOAT(FSQRT, 80, get_float(lifter, 0), 0));
}

LIFT(round_top) { set_float(lifter, 0, round_as_set(lifter, get_float(lifter, 0))); }

static bool signals(const struct lifter *lifter) {
  ZydisMnemonic name = lifter->instruction.mnemonic;
  return name < ZYDIS_MNEMONIC_FUCOM || name > ZYDIS_MNEMONIC_FUCOMPP;
}

LIFT(compare_to_flags) {
  ref top = get_float(lifter, 0);
  compare_floats(lifter, top, read_named(lifter, meaning), signals(lifter));
  pop_as_told(lifter, meaning);
}

static void set_conditions(struct lifter *lifter, ref c0, ref c1, ref c2, ref c3) {
  const ref values[] = {c0, c1, c2, c3};
  ref word = NUMBER(16, 0);
  for (unsigned i = 0; i < 4; i++)
    word = APPLY(OR, word, WITH(SHL, ZERO_EXTEND(values[i], 16), i < 3 ? C0 + i : C3));
  set_part(lifter, X87_CONDITIONS, word);
}

// `op` says whether the other number is 0.
LIFT(compare) {
  ref a = get_float(lifter, 0), b = meaning->op ? NUMBER(80, 0) : read_named(lifter, meaning);
  ref is_nan = float_is_nan(lifter, a), unordered = APPLY(OR, is_nan, float_is_nan(lifter, b));
  ref c0 = APPLY(OR, unordered, TERM(FLT, 1, a, b)),
      c3 = APPLY(OR, unordered, test_floats(lifter, a, b, signals(lifter)));
  set_conditions(lifter, c0, NUMBER(1, 0), unordered, c3);
  pop_as_told(lifter, meaning);
}

LIFT(examine) {
  ref mantissa = get_part(lifter, X87_MANTISSAS), top = get_part(lifter, X87_EXPONENTS);
  ref exponent = EXTRACT(top, 0, 15), is_tiny = WITH(EQ, exponent, 0);
  ref is_proper = APPLY(AND, sign_of(lifter, mantissa), NOT(is_tiny));
  ref is_special = WITH(EQ, exponent, 0x7fff), is_infinite = WITH(EQ, mantissa, width_sign(64));
  ref is_number = APPLY(AND, is_proper, APPLY(OR, NOT(is_special), is_infinite));
  ref is_denormal = APPLY(AND, is_tiny, NOT(WITH(EQ, mantissa, 0)));
  ref c0 = APPLY(AND, is_proper, is_special), c2 = APPLY(OR, is_number, is_denormal);
  set_conditions(lifter, c0, sign_of(lifter, top), c2, is_tiny);
}

// `op` is the condition.
LIFT(move_if) {
  ref condition = get_condition(lifter, meaning->op);
  for (enum part first = X87_MANTISSAS; first <= X87_EXPONENTS; first += X87_DEPTH) {
    ref other = get_part(lifter, first + named_depth(lifter));
    set_part(lifter, first, SELECT(condition, other, get_part(lifter, first)));
  }
}

static ref take_flags(struct lifter *lifter, unsigned kept) {
  return uses_float_environment(lifter)
             ? EXTRACT(HELPER("__x86_take_flags", 32, NUMBER(32, kept)), 0, 16)
             : NUMBER(16, 0);
}

LIFT(clear_flags) { take_flags(lifter, 0); }

LIFT(store_status) {
  ref flags = take_flags(lifter, UINT8_MAX);
  write_operand(lifter, 0, APPLY(OR, get_part(lifter, X87_CONDITIONS), flags));
}

LIFT(store_control) { write_operand(lifter, 0, EXTRACT(HELPER("__x86_control_word", 32), 0, 16)); }
LIFT(load_control) {
  HELPER("__x86_set_control_word", 0, ZERO_EXTEND(read_operand(lifter, 0), 32));
}

#define FORMS(name, op, detail)                                                                 \
  ROW(F##name, arithmetic, op, 0, detail), ROW(F##name##P, arithmetic, op, 0, (detail) | POPS), \
      ROW(FI##name, arithmetic, op, 0, (detail) | IS_INTEGER)
#define WITH_POP(name, function, detail) \
  ROW(name, function, 0, 0, detail), ROW(name##P, function, 0, 0, (detail) | POPS)
#define MOVES(name, code) ROW(FCMOV##name, move_if, code), ROW(FCMOVN##name, move_if, (code) + 1)

MEANINGS(x87_meanings) = {
    ROW(FLD, load),
    ROW(FILD, load, .detail = IS_INTEGER),
    ROW(FLD1, load_constant),
    ROW(FLDZ, load_constant),
    ROW(FLDPI, load_constant),
    ROW(FLDL2E, load_constant),
    ROW(FLDL2T, load_constant),
    ROW(FLDLG2, load_constant),
    ROW(FLDLN2, load_constant),
    WITH_POP(FST, store, 0),
    WITH_POP(FIST, store, IS_INTEGER),
    ROW(FISTTP, store, .detail = IS_INTEGER | TRUNCATES | POPS),
    ROW(FXCH, exchange),
    WITH_POP(FFREE, discard, 0),
    ROW(FNCLEX, clear_flags),
    MOVES(B, 2),
    MOVES(E, 4),
    MOVES(BE, 6),
    MOVES(U, 10),

    FORMS(ADD, TERM_FADD, 0),
    FORMS(MUL, TERM_FMUL, 0),
    FORMS(SUB, TERM_FSUB, 0),
    FORMS(SUBR, TERM_FSUB, IS_REVERSED),
    FORMS(DIV, TERM_FDIV, 0),
    FORMS(DIVR, TERM_FDIV, IS_REVERSED),
    ROW(FCHS, change_sign, OP_XOR),
    ROW(FABS, change_sign, OP_AND),
    ROW(FSQRT, square_root),
    ROW(FRNDINT, round_top),

    WITH_POP(FCOMI, compare_to_flags, 0),
    WITH_POP(FUCOMI, compare_to_flags, 0),
    WITH_POP(FCOM, compare, 0),
    WITH_POP(FUCOM, compare, 0),
    WITH_POP(FICOM, compare, IS_INTEGER),
    ROW(FCOMPP, compare, .detail = POPS_TWICE),
    ROW(FUCOMPP, compare, .detail = POPS_TWICE),
    ROW(FTST, compare, true),
    ROW(FXAM, examine),

    ROW(FNSTSW, store_status),
    ROW(FNSTCW, store_control),
    ROW(FLDCW, load_control),
};
