// Floating point in SSE, AVX and FMA.
#include "frontends/x86/meaning/lifter.h"

enum { PACKED, SCALAR };
// Besides the operations of terms.
enum {
  LEAST = TERM_OP_COUNT,
  MOST,
  COMPARE,
  ROUND,
  ALTERNATE,
  TO_NEAREST_INTEGER,
  INVERT,
  INVERT_ROOT
};

static unsigned fraction_bits(unsigned width) { return width == 32 ? 23 : width == 64 ? 52 : 63; }

ref term_in_mode(struct lifter *lifter, enum term_op op, unsigned width, ref a, ref b) {
  if (!uses_float_environment(lifter))
    return node_term(lifter->graph, op, width, a, b);
  return node_add(lifter->graph, (struct node){.kind = NODE_TERM,
                                               .op = op,
                                               .flags = NODE_IS_EFFECT | NODE_ROUNDS,
                                               .width = (uint8_t)width,
                                               .in = {a, b}});
}

// It raises nothing, but may take a subnormal number for zero.
static ref is_below(struct lifter *lifter, ref a, ref b) {
  ref holds = FLOAT(FLT, 1, a, b);
  lifter->graph->nodes.at[holds].flags &= ~NODE_IS_EFFECT;
  return holds;
}

ref test_floats(struct lifter *lifter, ref a, ref b, bool signals) {
  if (signals)
    FLOAT(FLT, 1, a, b);
  return FLOAT(FEQ, 1, a, b);
}

static ref power_of_two(struct lifter *lifter, unsigned width, unsigned exponent) {
  if (width == 80)
    return CONCAT(NUMBER(16, 0x3fff + exponent), NUMBER(64, width_sign(64)));
  return NUMBER(width, (uint64_t)((width == 32 ? 127 : 1023) + exponent) << fraction_bits(width));
}

static ref with_sign(struct lifter *lifter, ref sign, ref value) {
  return CONCAT(sign, EXTRACT(value, 0, WIDTH(value) - 1));
}

ref float_is_nan(struct lifter *lifter, ref value) { return NOT(TERM(FEQ, 1, value, value)); }

// Adding a number that leaves no room for a fraction rounds to nearest.
ref round_float(struct lifter *lifter, ref value, enum rounding rounding) {
  unsigned width = WIDTH(value);
  ref sign = EXTRACT(value, width - 1, 1), size = with_sign(lifter, NUMBER(1, 0), value);
  ref large = power_of_two(lifter, width, fraction_bits(width)),
      one = power_of_two(lifter, width, 0);
  ref whole = TERM(FSUB, width, TERM(FADD, width, size, large), large);
  if (rounding != ROUND_NEAREST) {
    ref less = TERM(FSUB, width, whole, one), more = TERM(FADD, width, whole, one);
    ref inwards = SELECT(TERM(FLT, 1, size, whole), less, whole);
    ref outwards = SELECT(TERM(FLT, 1, whole, size), more, whole);
    whole = rounding == ROUND_TO_ZERO ? inwards
            : rounding == ROUND_DOWN  ? SELECT(sign, outwards, inwards)
                                      : SELECT(sign, inwards, outwards);
  }
  ref same = TERM(FMUL, width, value, one), rounded = with_sign(lifter, sign, whole);
  return SELECT(TERM(FLT, 1, size, large), rounded, same);
}

ref round_in_mode(struct lifter *lifter, ref value) {
  if (!uses_float_environment(lifter))
    return round_float(lifter, value, ROUND_NEAREST);
  unsigned width = WIDTH(value);
  ref sign = EXTRACT(value, width - 1, 1),
      large = power_of_two(lifter, width, fraction_bits(width));
  ref has_fraction = TERM(FLT, 1, with_sign(lifter, NUMBER(1, 0), value), large);
  ref shift = with_sign(lifter, sign, SELECT(has_fraction, large, NUMBER(width, 0)));
  return with_sign(lifter, sign, TERM(FSUB, width, FLOAT(FADD, width, value, shift), shift));
}

// As ROUNDPS does. An addition raises that a number was not whole.
static ref round_as_told(struct lifter *lifter, ref value, unsigned control) {
  enum { USES_MODE = 4, IS_QUIET = 8 };
  if (!uses_float_environment(lifter))
    return round_float(lifter, value,
                       control & USES_MODE ? ROUND_NEAREST : control & ROUNDING_MASK);
  ref saved = control & IS_QUIET ? HELPER("__x86_mxcsr", 32) : 0,
      rounded = round_in_mode(lifter, value);
  if (saved)
    HELPER("__x86_set_mxcsr", 0, saved);
  return control & USES_MODE ? rounded : round_float(lifter, value, control & ROUNDING_MASK);
}

static ref is_unordered(struct lifter *lifter, ref a, ref b) {
  ref first = float_is_nan(lifter, a);
  return APPLY(OR, first, float_is_nan(lifter, b));
}

void compare_floats(struct lifter *lifter, ref a, ref b, bool signals) {
  ref is_less = is_below(lifter, a, b), is_greater = is_below(lifter, b, a);
  ref is_at_least = APPLY(OR, is_greater, test_floats(lifter, a, b, signals));
  ref is_neither = NOT(APPLY(OR, is_less, is_greater));
  set_test_flags(lifter, is_neither, NOT(is_at_least));
  set_flag(lifter, FLAG_PARITY, is_unordered(lifter, a, b));
  lifter->flags.below_or_equal = NOT(is_greater);
}

static ref holds(struct lifter *lifter, unsigned predicate, ref a, ref b) {
  enum { NEGATES = 4, FLIPS_UNORDERED = 8, FLIPS_SIGNALLING = 16 };
  bool orders = predicate % 4 == 1 || predicate % 4 == 2;
  ref is_equal = test_floats(lifter, a, b, orders == !(predicate & FLIPS_SIGNALLING));
  ref is_less = is_below(lifter, a, b);
  ref unordered = is_unordered(lifter, a, b);
  ref basic[] = {is_equal, is_less, APPLY(OR, is_less, is_equal), unordered};
  ref result = predicate & NEGATES ? NOT(basic[predicate % 4]) : basic[predicate % 4];
  return predicate & FLIPS_UNORDERED ? APPLY(XOR, result, unordered) : result;
}

static ref combine(struct lifter *lifter, unsigned op, unsigned lane, ref a, ref b) {
  unsigned width = WIDTH(b), control = op == COMPARE || op == ROUND ? immediate_byte(lifter) : 0;
  switch (op) {
  case LEAST: return SELECT(FLOAT(FLT, 1, a, b), a, b);
  case MOST: return SELECT(FLOAT(FLT, 1, b, a), a, b);
  case COMPARE: return SIGN_EXTEND(holds(lifter, control & (is_vex(lifter) ? 31 : 7), a, b), width);
  case ROUND: return round_as_told(lifter, b, control);
  case ALTERNATE: return lane % 2 ? FLOAT(FADD, width, a, b) : FLOAT(FSUB, width, a, b);
  case TERM_FSQRT: return FLOAT(FSQRT, width, b, 0);
  case INVERT_ROOT: return combine(lifter, INVERT, lane, a, TERM(FSQRT, width, b, 0));
  case INVERT: return TERM(FDIV, width, power_of_two(lifter, width, 0), b);
  default: return term_in_mode(lifter, op, width, a, b);
  }
}

LIFT(each) {
  struct lanes a = first_source(lifter, meaning->width), b = last_source(lifter, meaning->width);
  for (unsigned i = 0; i < (meaning->detail == SCALAR ? 1 : a.count); i++)
    a.at[i] = combine(lifter, meaning->op, i, a.at[i], b.at[i]);
  write_lanes(lifter, 0, &a);
}

// The exact value is within the bound that processors keep to.
LIFT(approximate) {
  HELPER("__x86_note_approximation", 0);
  each(lifter, meaning);
}

LIFT(pairs) {
  struct lanes a = pair_members(lifter, meaning->width, 0),
               b = pair_members(lifter, meaning->width, 1);
  for (unsigned i = 0; i < a.count; i++)
    a.at[i] = combine(lifter, meaning->op, i, a.at[i], b.at[i]);
  write_lanes(lifter, 0, &a);
}

LIFT(dot_product) {
  unsigned width = meaning->width, each = 128 / width, control = immediate_byte(lifter);
  struct lanes a = first_source(lifter, width), b = last_source(lifter, width), result = a;
  for (unsigned i = 0; i < a.count; i++)
    a.at[i] =
        control >> (4 + i % each) & 1 ? FLOAT(FMUL, width, a.at[i], b.at[i]) : NUMBER(width, 0);
  for (unsigned step = 1; step < each; step *= 2)
    for (unsigned i = 0; i < a.count; i += 2 * step)
      a.at[i] = FLOAT(FADD, width, a.at[i], a.at[i + step]);
  for (unsigned i = 0; i < a.count; i++)
    result.at[i] = control >> i % each & 1 ? a.at[i / each * each] : NUMBER(width, 0);
  write_lanes(lifter, 0, &result);
}

// `op` says whether a quiet NaN signals.
LIFT(compare) {
  ref a = first_source(lifter, meaning->width).at[0];
  compare_floats(lifter, a, last_source(lifter, meaning->width).at[0], meaning->op);
}

static ref converted(struct lifter *lifter, unsigned op, unsigned width, ref value) {
  return op == TO_NEAREST_INTEGER ? FLOAT(FLOAT_TO_SIGNED, width, round_in_mode(lifter, value), 0)
                                  : term_in_mode(lifter, op, width, value, 0);
}

// From `width` to `detail` bits, here and in the next.
LIFT(convert_each) {
  struct lanes lanes = last_source(lifter, meaning->width);
  lanes.count = vector_bits(lifter) / (unsigned)max_u64(meaning->width, meaning->detail);
  for (unsigned i = 0; i < lanes.count; i++)
    lanes.at[i] = converted(lifter, meaning->op, meaning->detail, lanes.at[i]);
  write_lanes(lifter, 0, &lanes);
}

// Its immediate may name a rounding of its own, and then no exception is raised here.
LIFT(narrow_to_halves) {
  enum { USES_MODE = 4 };
  struct lanes lanes = last_source(lifter, 32);
  unsigned control = immediate_byte(lifter);
  ref how =
      NUMBER(32, float_operation_pack((struct float_operation){TERM_FLOAT_TO_FLOAT, 32, 16, 0}));
  for (unsigned i = 0; i < lanes.count; i++) {
    const ref arguments[] = {how, NUMBER(8, control & ROUNDING_MASK), lanes.at[i], lanes.at[i]};
    lanes.at[i] = control & USES_MODE
                      ? FLOAT(FLOAT_TO_FLOAT, 16, lanes.at[i], 0)
                      : lifter_builtin(lifter, "float_result", 16, arguments, COUNT_OF(arguments));
  }
  write_lanes(lifter, 0, &lanes);
}

// A width of 0 is that of an integer operand.
LIFT(convert_one) {
  ref value = meaning->width ? last_source(lifter, meaning->width).at[0]
                             : read_operand(lifter, operand_count(lifter) - 1);
  if (!meaning->detail) {
    write_operand(lifter, 0, converted(lifter, meaning->op, lifter->operands[0].size, value));
    return;
  }
  struct lanes lanes = first_source(lifter, meaning->detail);
  lanes.at[0] = converted(lifter, meaning->op, meaning->detail, value);
  write_lanes(lifter, 0, &lanes);
}

// The opcode says which operands are the factors, and which terms are negated.
LIFT(fused) {
  enum { ADDS_ODD = 6, ADDS_EVEN = 7, FIRST_PLAIN = 8, NEGATES_ADDEND = 2, NEGATES_PRODUCT = 4 };
  static const uint8_t orders[][3] = {{0, 2, 1}, {1, 0, 2}, {1, 2, 0}};
  const uint8_t *order = orders[(lifter->instruction.opcode >> 4) - 9];
  unsigned kind = lifter->instruction.opcode & 15, width = meaning->width;
  struct lanes all[3];
  for (unsigned i = 0; i < 3; i++)
    all[i] = read_lanes(lifter, i, width);
  for (unsigned i = 0; i < (meaning->detail == SCALAR ? 1 : all[0].count); i++) {
    unsigned signs = kind >= FIRST_PLAIN           ? kind & (NEGATES_ADDEND | NEGATES_PRODUCT)
                     : i % 2 == (kind == ADDS_ODD) ? 0
                                                   : NEGATES_ADDEND;
    all[0].at[i] =
        HELPER(width == 32 ? "__x86_fused_32" : "__x86_fused_64", width, all[order[0]].at[i],
               all[order[1]].at[i], all[order[2]].at[i], NUMBER(32, signs >> 1));
  }
  write_lanes(lifter, 0, &all[0]);
}

LIFT(store_control) { write_operand(lifter, 0, HELPER("__x86_mxcsr", 32)); }
LIFT(load_control) { HELPER("__x86_set_mxcsr", 0, read_operand(lifter, 0)); }

#define PACKED_FORMS(name, function, op) \
  ROWS(name##PS, function, op, 32), ROWS(name##PD, function, op, 64)
#define ALL_FORMS(name, op)                                           \
  PACKED_FORMS(name, each, op), ROWS(name##SS, each, op, 32, SCALAR), \
      ROWS(name##SD, each, op, 64, SCALAR)
#define ORDERS(name, form, width, shape)                                                      \
  ROW(name##132##form, fused, 0, width, shape), ROW(name##213##form, fused, 0, width, shape), \
      ROW(name##231##form, fused, 0, width, shape)
#define PACKED_FUSED(name) ORDERS(name, PS, 32, PACKED), ORDERS(name, PD, 64, PACKED)
#define FUSED(name) PACKED_FUSED(name), ORDERS(name, SS, 32, SCALAR), ORDERS(name, SD, 64, SCALAR)
#define TO_INTEGERS(name, op)                                                     \
  ROWS(name##SS2SI, convert_one, op, 32), ROWS(name##SD2SI, convert_one, op, 64), \
      ROWS(name##PS2DQ, convert_each, op, 32, 32), ROWS(name##PD2DQ, convert_each, op, 64, 32)

MEANINGS(float_meanings) = {
    ALL_FORMS(ADD, TERM_FADD),
    ALL_FORMS(SUB, TERM_FSUB),
    ALL_FORMS(MUL, TERM_FMUL),
    ALL_FORMS(DIV, TERM_FDIV),
    ALL_FORMS(SQRT, TERM_FSQRT),
    ALL_FORMS(MIN, LEAST),
    ALL_FORMS(MAX, MOST),
    ALL_FORMS(CMP, COMPARE),
    ALL_FORMS(ROUND, ROUND),
    ROWS(RCPPS, approximate, INVERT, 32),
    ROWS(RCPSS, approximate, INVERT, 32, SCALAR),
    ROWS(RSQRTPS, approximate, INVERT_ROOT, 32),
    ROWS(RSQRTSS, approximate, INVERT_ROOT, 32, SCALAR),
    PACKED_FORMS(ADDSUB, each, ALTERNATE),
    PACKED_FORMS(HADD, pairs, TERM_FADD),
    PACKED_FORMS(HSUB, pairs, TERM_FSUB),
    PACKED_FORMS(DP, dot_product, 0),
    ROWS(COMISS, compare, true, 32),
    ROWS(COMISD, compare, true, 64),
    ROWS(UCOMISS, compare, .width = 32),
    ROWS(UCOMISD, compare, .width = 64),

    TO_INTEGERS(CVT, TO_NEAREST_INTEGER),
    TO_INTEGERS(CVTT, TERM_FLOAT_TO_SIGNED),
    ROWS(CVTSI2SS, convert_one, TERM_SIGNED_TO_FLOAT, 0, 32),
    ROWS(CVTSI2SD, convert_one, TERM_SIGNED_TO_FLOAT, 0, 64),
    ROWS(CVTSS2SD, convert_one, TERM_FLOAT_TO_FLOAT, 32, 64),
    ROWS(CVTSD2SS, convert_one, TERM_FLOAT_TO_FLOAT, 64, 32),
    ROWS(CVTDQ2PS, convert_each, TERM_SIGNED_TO_FLOAT, 32, 32),
    ROWS(CVTDQ2PD, convert_each, TERM_SIGNED_TO_FLOAT, 32, 64),
    ROWS(CVTPS2PD, convert_each, TERM_FLOAT_TO_FLOAT, 32, 64),
    ROWS(CVTPD2PS, convert_each, TERM_FLOAT_TO_FLOAT, 64, 32),
    ROW(VCVTPH2PS, convert_each, TERM_FLOAT_TO_FLOAT, 16, 32),
    ROW(VCVTPS2PH, narrow_to_halves),

    FUSED(VFMADD),
    FUSED(VFMSUB),
    FUSED(VFNMADD),
    FUSED(VFNMSUB),
    PACKED_FUSED(VFMADDSUB),
    PACKED_FUSED(VFMSUBADD),
    ROWS(STMXCSR, store_control),
    ROWS(LDMXCSR, load_control),
};
