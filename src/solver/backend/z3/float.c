// Floating point in Z3. Its theory has one NaN and no x87 format, so it computes only numbers, and
// every other case is spelled out on the bits, as in term/float.c.
#include "term/float.h"
#include "solver/backend/z3/bits.h"

// A float taken apart.
struct parts {
  unsigned width;
  Z3_ast bits, sign, exponent, fraction;
  Z3_ast is_unsupported, is_nan;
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

static Z3_ast compute(Z3_context context, const struct term_node *node, Z3_ast a, Z3_ast b) {
  Z3_ast nearest = Z3_mk_fpa_rne(context);
  switch (node->op) {
  case TERM_FADD: return Z3_mk_fpa_add(context, nearest, a, b);
  case TERM_FSUB: return Z3_mk_fpa_sub(context, nearest, a, b);
  case TERM_FMUL: return Z3_mk_fpa_mul(context, nearest, a, b);
  case TERM_FDIV: return Z3_mk_fpa_div(context, nearest, a, b);
  case TERM_FSQRT: return Z3_mk_fpa_sqrt(context, nearest, a);
  case TERM_FEQ: return Z3_mk_fpa_eq(context, a, b);
  case TERM_FLT: return Z3_mk_fpa_lt(context, a, b);
  default: return Z3_mk_fpa_to_fp_float(context, nearest, a, float_sort(context, node->width));
  }
}

// Shifts the significand into place. That is a far smaller circuit than the theory's conversion.
static Z3_ast to_signed(Z3_context context, struct parts a, unsigned width) {
  struct float_format format = float_format(a.width);
  uint64_t bias = width_mask(format.exponent_width - 1);
  unsigned room = width + 64;
  Z3_ast exponent = Z3_mk_zero_ext(context, room - format.exponent_width, a.exponent);
  Z3_ast significand =
      Z3_mk_concat(context, Z3_mk_concat(context, z3_word(context, 1, 1), a.fraction),
                   z3_word(context, room - 1 - format.fraction_width, 0));
  Z3_ast shift = Z3_mk_bvsub(context, z3_word(context, room, bias + room - 1), exponent);
  Z3_ast magnitude = z3_slice(context, Z3_mk_bvlshr(context, significand, shift), 0, width);
  Z3_ast value = Z3_mk_ite(context, z3_equals_word(context, a.sign, 1),
                           Z3_mk_bvneg(context, magnitude), magnitude);
  Z3_ast too_large = Z3_mk_bvuge(context, exponent, z3_word(context, room, bias + width - 1));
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

Z3_ast z3_float(Z3_context context, const struct term_node *node, Z3_ast a, Z3_ast b) {
  unsigned width = node->width;
  if (node->op == TERM_SIGNED_TO_FLOAT || node->op == TERM_UNSIGNED_TO_FLOAT)
    return from_integer(context, a, node->op == TERM_SIGNED_TO_FLOAT, width);
  struct parts left = take_apart(context, a);
  if (node->op == TERM_FLOAT_TO_SIGNED)
    return to_signed(context, left, width);
  struct parts right = b ? take_apart(context, b) : left;
  Z3_ast unsupported = z3_either(context, left.is_unsupported, right.is_unsupported);
  Z3_ast result = compute(context, node, number(context, left), number(context, right));
  if (node->op == TERM_FEQ || node->op == TERM_FLT)
    return z3_both(context, Z3_mk_not(context, unsupported), result);
  Z3_ast bits = Z3_mk_ite(context, Z3_mk_fpa_is_nan(context, result), default_nan(context, width),
                          from_packed(context, Z3_mk_fpa_to_ieee_bv(context, result), width));
  bits = Z3_mk_ite(context, z3_either(context, left.is_nan, right.is_nan),
                   quiet(context, surviving_nan(context, left, right), width), bits);
  return Z3_mk_ite(context, unsupported, default_nan(context, width), bits);
}
