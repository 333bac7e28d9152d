// Floating point in Z3. Its theory has one NaN and no x87 format, so it computes only numbers, and
// every other case is spelled out on the bits, as in term/float.c.
#include "term/float.h"
#include "solver/backend/z3/bits.h"

// A float taken apart.
struct parts {
  unsigned width;
  Z3_ast bits, sign, exponent, fraction;
  Z3_ast is_unsupported, is_nan, is_subnormal;
};

static Z3_ast is_nonzero(Z3_context context, Z3_ast bits) {
  return Z3_mk_not(context, z3_equals_word(context, bits, 0));
}

static struct parts take_apart(Z3_context context, Z3_ast bits) {
  unsigned width = z3_width(context, bits);
  struct float_format format = float_format(width);
  struct parts parts = {
      .width = width,
      .bits = bits,
      .sign = z3_slice(context, bits, width - 1, 1),
      .exponent = z3_slice(context, bits, width - 1 - format.exponent_width, format.exponent_width),
      .fraction = z3_slice(context, bits, 0, format.fraction_width),
      .is_unsupported = Z3_mk_false(context)};
  parts.is_subnormal = z3_both(context, z3_equals_word(context, parts.exponent, 0),
                               is_nonzero(context, z3_slice(context, bits, 0, width - 1)));
  parts.is_nan =
      z3_both(context, z3_equals_word(context, parts.exponent, width_mask(format.exponent_width)),
              is_nonzero(context, parts.fraction));
  if (width == 80) {
    Z3_ast has_exponent = is_nonzero(context, parts.exponent);
    Z3_ast integer_bit = z3_bit_is_set(context, bits, 63);
    parts.is_unsupported = z3_both(context, has_exponent, Z3_mk_not(context, integer_bit));
    // A pseudo-denormal has the value that it would have with an exponent of 1.
    parts.exponent = Z3_mk_ite(context, has_exponent, parts.exponent,
                               Z3_mk_zero_ext(context, 14, z3_bit_of(context, integer_bit)));
  }
  return parts;
}

static Z3_ast number(Z3_context context, struct parts parts) {
  return Z3_mk_fpa_fp(context, parts.sign, parts.exponent, parts.fraction);
}

static Z3_sort float_sort(Z3_context context, unsigned width) {
  struct float_format format = float_format(width);
  return Z3_mk_fpa_sort(context, format.exponent_width, format.fraction_width + 1);
}

// A float from its sign, exponent and fraction in a row: x87's format also needs the integer bit.
static Z3_ast from_packed(Z3_context context, Z3_ast bits, unsigned width) {
  if (width != 80)
    return bits;
  Z3_ast integer_bit = z3_bit_of(context, is_nonzero(context, z3_slice(context, bits, 63, 15)));
  return Z3_mk_concat(context, z3_slice(context, bits, 63, 16),
                      Z3_mk_concat(context, integer_bit, z3_slice(context, bits, 0, 63)));
}

// The NaN with its sign and as much of its payload as fits, made quiet.
static Z3_ast quiet(Z3_context context, Z3_ast nan, unsigned width) {
  unsigned from = z3_width(context, nan);
  unsigned had = float_format(from).fraction_width - 1;
  unsigned room = float_format(width).fraction_width - 1;
  Z3_ast padded = Z3_mk_concat(context, z3_slice(context, nan, 0, had), z3_word(context, room, 0));
  Z3_ast ones = z3_word(context, width - 1 - room, width_mask(width - 1 - room));
  return Z3_mk_concat(context, Z3_mk_concat(context, z3_slice(context, nan, from - 1, 1), ones),
                      z3_slice(context, padded, had, room));
}

static Z3_ast default_nan(Z3_context context, unsigned width) {
  return quiet(context, z3_word(context, 32, width_sign(32)), width);
}

static Z3_ast surviving_nan(Z3_context context, struct parts a, struct parts b) {
  Z3_ast of_both = a.bits;
  if (a.width == 80) {
    Z3_ast larger =
        Z3_mk_ite(context, Z3_mk_bvugt(context, a.fraction, b.fraction), a.bits, b.bits);
    of_both = Z3_mk_ite(context, Z3_mk_eq(context, a.fraction, b.fraction),
                        Z3_mk_bvand(context, a.bits, b.bits), larger);
  }
  return Z3_mk_ite(context, a.is_nan, Z3_mk_ite(context, b.is_nan, of_both, a.bits), b.bits);
}

static Z3_ast rounding_of(Z3_context context, unsigned mode) {
  static Z3_ast (*const makers[])(Z3_context) = {[ROUND_NEAREST] = Z3_mk_fpa_rne,
                                                 [ROUND_DOWN] = Z3_mk_fpa_rtn,
                                                 [ROUND_UP] = Z3_mk_fpa_rtp,
                                                 [ROUND_TO_ZERO] = Z3_mk_fpa_rtz};
  return makers[mode & ROUNDING_MASK](context);
}

// An operation on numbers of the theory, or on an integer's bits.
struct computation {
  Z3_context context;
  struct float_operation how;
  Z3_ast a, b;
};

// `sort` is the result's, and the operands of arithmetic must have it already.
static Z3_ast compute(struct computation it, unsigned mode, Z3_sort sort) {
  Z3_context context = it.context;
  Z3_ast rounding = rounding_of(context, mode);
  switch (it.how.op) {
  case TERM_FADD: return Z3_mk_fpa_add(context, rounding, it.a, it.b);
  case TERM_FSUB: return Z3_mk_fpa_sub(context, rounding, it.a, it.b);
  case TERM_FMUL: return Z3_mk_fpa_mul(context, rounding, it.a, it.b);
  case TERM_FDIV: return Z3_mk_fpa_div(context, rounding, it.a, it.b);
  case TERM_FSQRT: return Z3_mk_fpa_sqrt(context, rounding, it.a);
  default: return Z3_mk_fpa_to_fp_float(context, rounding, it.a, sort);
  }
}

static Z3_ast rounded(struct computation it, unsigned mode) {
  return compute(it, mode, float_sort(it.context, it.how.to));
}

// The magnitude that the result would have if its exponent had no bounds.
static Z3_ast unbounded(struct computation it, Z3_sort *sort) {
  Z3_context context = it.context;
  struct float_format format = float_format(it.how.to);
  unsigned had = Z3_fpa_get_ebits(context, Z3_get_sort(context, it.a));
  *sort = Z3_mk_fpa_sort(context, (unsigned)max_u64(format.exponent_width, had) + 2,
                         format.fraction_width + 1);
  if (it.how.op < TERM_FLOAT_TO_FLOAT) {
    it.a = Z3_mk_fpa_to_fp_float(context, Z3_mk_fpa_rne(context), it.a, *sort);
    it.b = Z3_mk_fpa_to_fp_float(context, Z3_mk_fpa_rne(context), it.b, *sort);
  }
  return Z3_mk_fpa_abs(context, compute(it, it.how.mode, *sort));
}

// Whether the result is too large for its format, or else whether it is too small to be normal.
static Z3_ast leaves_range(struct computation it, bool upwards) {
  Z3_context context = it.context;
  Z3_sort sort;
  Z3_ast size = unbounded(it, &sort);
  int64_t bias = (int64_t)width_mask(float_format(it.how.to).exponent_width - 1);
  Z3_ast limit =
      Z3_mk_fpa_numeral_int64_uint64(context, false, upwards ? bias + 1 : 1 - bias, 0, sort);
  if (upwards)
    return z3_both(context, Z3_mk_fpa_geq(context, size, limit),
                   Z3_mk_not(context, Z3_mk_fpa_is_infinite(context, size)));
  return z3_both(context, Z3_mk_fpa_lt(context, size, limit),
                 Z3_mk_not(context, Z3_mk_fpa_is_zero(context, size)));
}

static bool flushes_result(struct float_operation how) {
  return how.mode & FLUSHES_RESULTS && float_may_flush(how.to) && !float_op_takes_integer(how.op);
}

static Z3_ast zero_if(Z3_context context, Z3_ast condition, Z3_ast bits) {
  unsigned width = z3_width(context, bits);
  Z3_ast zero =
      Z3_mk_concat(context, z3_slice(context, bits, width - 1, 1), z3_word(context, width - 1, 0));
  return Z3_mk_ite(context, condition, zero, bits);
}

static Z3_ast result_bits(struct computation it) {
  Z3_context context = it.context;
  Z3_ast result = rounded(it, it.how.mode);
  Z3_ast bits = from_packed(context, Z3_mk_fpa_to_ieee_bv(context, result), it.how.to);
  if (flushes_result(it.how))
    bits = zero_if(context, leaves_range(it, false), bits);
  return Z3_mk_ite(context, Z3_mk_fpa_is_nan(context, result), default_nan(context, it.how.to),
                   bits);
}

static Z3_ast raise_if(Z3_context context, Z3_ast condition, enum float_exception exception,
                       Z3_ast others) {
  Z3_ast more = Z3_mk_bvor(context, others, z3_word(context, FLOAT_EXCEPTIONS_WIDTH, exception));
  return Z3_mk_ite(context, condition, more, others);
}

static Z3_ast rounding_exceptions(struct computation it) {
  Z3_context context = it.context;
  Z3_ast is_tiny = leaves_range(it, false), raised = z3_word(context, FLOAT_EXCEPTIONS_WIDTH, 0);
  Z3_ast is_inexact = Z3_mk_fpa_lt(context, rounded(it, ROUND_DOWN), rounded(it, ROUND_UP));
  if (flushes_result(it.how))
    is_inexact = z3_either(context, is_inexact, is_tiny);
  raised = raise_if(context, is_inexact, FLOAT_INEXACT, raised);
  raised = raise_if(context, z3_both(context, is_inexact, is_tiny), FLOAT_UNDERFLOW, raised);
  return raise_if(context, leaves_range(it, true), FLOAT_OVERFLOW, raised);
}

// Shifts the significand into place. That is a far smaller circuit than the theory's conversion.
static Z3_ast to_signed(Z3_context context, struct parts a, unsigned width) {
  struct float_format format = float_format(a.width);
  uint64_t bias = width_mask(format.exponent_width - 1);
  unsigned room = width + 1 + format.fraction_width + format.exponent_width;
  Z3_ast exponent = Z3_mk_zero_ext(context, room - format.exponent_width, a.exponent);
  Z3_ast significand =
      Z3_mk_concat(context, Z3_mk_concat(context, z3_word(context, 1, 1), a.fraction),
                   z3_word(context, room - 1 - format.fraction_width, 0));
  Z3_ast shift = Z3_mk_bvsub(context, z3_word(context, room, bias + room - 1), exponent);
  Z3_ast magnitude = z3_slice(context, Z3_mk_bvlshr(context, significand, shift), 0, width);
  Z3_ast value = Z3_mk_ite(context, z3_equals_word(context, a.sign, 1),
                           Z3_mk_bvneg(context, magnitude), magnitude);
  Z3_ast too_large = Z3_mk_bvuge(context, exponent,
                                 z3_word(context, room, min_u64(bias + width - 1, 2 * bias + 1)));
  Z3_ast least =
      Z3_mk_bvshl(context, z3_word(context, width, 1), z3_word(context, width, width - 1));
  return Z3_mk_ite(context, z3_either(context, too_large, a.is_unsupported), least, value);
}

// Normalises the magnitude and rounds it. This too stays out of the theory.
static Z3_ast from_integer(Z3_context context, Z3_ast integer, bool is_signed, unsigned width) {
  struct float_format format = float_format(width);
  unsigned from = z3_width(context, integer);
  Z3_ast negative = is_signed ? z3_bit_is_set(context, integer, from - 1) : Z3_mk_false(context);
  Z3_ast magnitude = Z3_mk_ite(context, negative, Z3_mk_bvneg(context, integer), integer);
  unsigned spare = from + 1; // the bits below the fraction
  unsigned room = 1 + format.fraction_width + spare;
  Z3_ast bits = Z3_mk_concat(context, magnitude, z3_word(context, room - from, 0));
  Z3_ast exponent =
      z3_word(context, format.exponent_width, width_mask(format.exponent_width - 1) + from - 1);
  for (unsigned step = 64; step; step /= 2) {
    if (step >= from)
      continue;
    Z3_ast is_low = z3_equals_word(context, z3_slice(context, bits, room - step, step), 0);
    bits =
        Z3_mk_ite(context, is_low, Z3_mk_bvshl(context, bits, z3_word(context, room, step)), bits);
    Z3_ast lowered = Z3_mk_bvsub(context, exponent, z3_word(context, format.exponent_width, step));
    exponent = Z3_mk_ite(context, is_low, lowered, exponent);
  }
  Z3_ast breaks_tie = z3_either(context, z3_bit_is_set(context, bits, spare),
                                is_nonzero(context, z3_slice(context, bits, 0, spare - 1)));
  Z3_ast round_up = z3_both(context, z3_bit_is_set(context, bits, spare - 1), breaks_tie);
  // A carry out of the fraction raises the exponent, up to infinity.
  Z3_ast rounded = Z3_mk_bvadd(
      context,
      Z3_mk_concat(context, exponent, z3_slice(context, bits, spare, format.fraction_width)),
      Z3_mk_zero_ext(context, format.exponent_width + format.fraction_width - 1,
                     z3_bit_of(context, round_up)));
  Z3_ast packed = Z3_mk_concat(context, z3_bit_of(context, negative), rounded);
  return Z3_mk_ite(context, z3_equals_word(context, integer, 0), z3_word(context, width, 0),
                   from_packed(context, packed, width));
}

// An integer of up to 128 bits, exactly.
static Z3_ast exact_integer(Z3_context context, Z3_ast integer, bool is_signed) {
  enum { EXPONENT_WIDTH = 15 };
  unsigned width = z3_width(context, integer) + 2;
  return Z3_mk_fpa_to_fp_signed(context, Z3_mk_fpa_rne(context),
                                (is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext)(context, 2, integer),
                                Z3_mk_fpa_sort(context, EXPONENT_WIDTH, width));
}

static Z3_ast convert_integer(Z3_context context, struct float_operation how, Z3_ast integer,
                              bool gives_exceptions) {
  bool is_signed = how.op == TERM_SIGNED_TO_FLOAT;
  if (!gives_exceptions && !(how.mode & ROUNDING_MASK) && how.to != 16)
    return from_integer(context, integer, is_signed, how.to);
  struct computation it = {context, how, exact_integer(context, integer, is_signed), NULL};
  return gives_exceptions ? rounding_exceptions(it) : result_bits(it);
}

static Z3_ast truncation_exceptions(Z3_context context, struct parts a, unsigned width) {
  Z3_ast value = number(context, a), none = z3_word(context, FLOAT_EXCEPTIONS_WIDTH, 0);
  Z3_ast whole = Z3_mk_fpa_round_to_integral(context, Z3_mk_fpa_rtz(context), value);
  Z3_ast wider = to_signed(context, a, width + 1);
  Z3_ast fits =
      Z3_mk_eq(context, z3_slice(context, wider, width, 1), z3_slice(context, wider, width - 1, 1));
  return Z3_mk_ite(context, fits,
                   raise_if(context, Z3_mk_not(context, Z3_mk_fpa_eq(context, whole, value)),
                            FLOAT_INEXACT, none),
                   z3_word(context, FLOAT_EXCEPTIONS_WIDTH, FLOAT_INVALID));
}

static Z3_ast is_signalling(Z3_context context, struct parts a) {
  Z3_ast is_quiet = z3_bit_is_set(context, a.bits, float_format(a.width).fraction_width - 1);
  return z3_either(context, a.is_unsupported,
                   z3_both(context, a.is_nan, Z3_mk_not(context, is_quiet)));
}

// Each case hides the ones before it.
static Z3_ast exceptions(struct computation it, struct parts left, struct parts right) {
  Z3_context context = it.context;
  Z3_ast none = z3_word(context, FLOAT_EXCEPTIONS_WIDTH, 0);
  Z3_ast invalid = z3_word(context, FLOAT_EXCEPTIONS_WIDTH, FLOAT_INVALID);
  Z3_ast raised =
      raise_if(context, z3_either(context, left.is_subnormal, right.is_subnormal),
               FLOAT_SUBNORMAL_OPERAND, it.how.to == 1 ? none : rounding_exceptions(it));
  if (it.how.op == TERM_FDIV)
    raised = Z3_mk_ite(context,
                       z3_both(context, Z3_mk_fpa_is_zero(context, it.b),
                               Z3_mk_not(context, Z3_mk_fpa_is_infinite(context, it.a))),
                       z3_word(context, FLOAT_EXCEPTIONS_WIDTH, FLOAT_DIVIDES_BY_ZERO), raised);
  if (it.how.to != 1)
    raised =
        Z3_mk_ite(context, Z3_mk_fpa_is_nan(context, rounded(it, it.how.mode)), invalid, raised);
  raised = Z3_mk_ite(context, z3_either(context, left.is_nan, right.is_nan),
                     it.how.op == TERM_FLT ? invalid : none, raised);
  return Z3_mk_ite(context,
                   z3_either(context, is_signalling(context, left), is_signalling(context, right)),
                   invalid, raised);
}

static struct parts operand_parts(Z3_context context, struct float_operation how, Z3_ast bits) {
  struct parts parts = take_apart(context, bits);
  return how.mode & FLUSHES_OPERANDS && float_may_flush(how.from)
             ? take_apart(context, zero_if(context, parts.is_subnormal, bits))
             : parts;
}

Z3_ast z3_float(Z3_context context, const struct term_node *node, Z3_ast a, Z3_ast b) {
  struct float_operation how = node_has_float_operation(node)
                                   ? float_operation_unpack(node->detail)
                                   : (struct float_operation){node->op, node_operand_width(node),
                                                              node->width, ROUND_NEAREST};
  bool gives_exceptions = node->op == TERM_FLOAT_EXCEPTIONS;
  if (float_op_takes_integer(how.op))
    return convert_integer(context, how, a, gives_exceptions);
  struct parts left = operand_parts(context, how, a);
  if (how.op == TERM_FLOAT_TO_SIGNED)
    return (gives_exceptions ? truncation_exceptions : to_signed)(context, left, how.to);
  struct parts right = b ? operand_parts(context, how, b) : left;
  struct computation it = {context, how, number(context, left), number(context, right)};
  if (gives_exceptions)
    return exceptions(it, left, right);
  Z3_ast unsupported = z3_either(context, left.is_unsupported, right.is_unsupported);
  if (how.op == TERM_FEQ || how.op == TERM_FLT) {
    Z3_ast holds = z3_both(context, Z3_mk_not(context, unsupported),
                           (how.op == TERM_FEQ ? Z3_mk_fpa_eq : Z3_mk_fpa_lt)(context, it.a, it.b));
    return node->op == how.op ? holds : z3_bit_of(context, holds);
  }
  Z3_ast bits =
      Z3_mk_ite(context, z3_either(context, left.is_nan, right.is_nan),
                quiet(context, surviving_nan(context, left, right), how.to), result_bits(it));
  return Z3_mk_ite(context, unsupported, default_nan(context, how.to), bits);
}
