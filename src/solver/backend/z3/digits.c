// Decimal digits in Z3, by the steps of term/decimal/digits.c on bit-vectors that are just wide
// enough.
#include "term/decimal/digits.h"
#include "solver/backend/z3/bits.h"

static unsigned bits_of_fives(int count) { return count > 0 ? (unsigned)count * 7 / 3 + 1 : 0; }

static Z3_ast resized(Z3_context context, Z3_ast bits, unsigned width) {
  unsigned had = z3_width(context, bits);
  return had < width ? Z3_mk_zero_ext(context, width - had, bits)
                     : z3_slice(context, bits, 0, width);
}

// It is 1 for a negative count.
static Z3_ast power(Z3_context context, unsigned width, unsigned base, int count) {
  if (count <= 1)
    return z3_word(context, width, count == 1 ? base : 1);
  Z3_ast root = power(context, width, base, count / 2);
  return Z3_simplify(context, Z3_mk_bvmul(context, Z3_mk_bvmul(context, root, root),
                                          power(context, width, base, count % 2)));
}

static Z3_ast differ(Z3_context context, Z3_ast a, Z3_ast b) {
  return Z3_mk_not(context, Z3_mk_eq(context, a, b));
}

struct scaled {
  Z3_ast twice; // the number, doubled and rounded down
  Z3_ast has_rest, is_too_large;
};

static struct scaled scale(Z3_context context, Z3_ast mantissa, Z3_ast exponent,
                           struct digits_request asked) {
  enum { SHIFT_WIDTH = 18 };
  unsigned limit = digits_bit_limit(asked.count);
  unsigned width =
      1 + (unsigned)max_u64(64 + bits_of_fives(asked.scale), limit + bits_of_fives(-asked.scale));
  Z3_ast product = Z3_mk_bvmul(context, resized(context, mantissa, width),
                               power(context, width, 5, asked.scale));
  Z3_ast twos =
      Z3_mk_bvadd(context, Z3_mk_sign_ext(context, SHIFT_WIDTH - 16, exponent),
                  Z3_mk_int(context, asked.scale + 1, Z3_mk_bv_sort(context, SHIFT_WIDTH)));
  Z3_ast shrinks = z3_bit_is_set(context, twos, SHIFT_WIDTH - 1);
  Z3_ast distance =
      resized(context, Z3_mk_ite(context, shrinks, Z3_mk_bvneg(context, twos), twos), width);
  Z3_ast larger = Z3_mk_bvshl(context, product, distance);
  Z3_ast smaller = Z3_mk_bvlshr(context, product, distance);
  Z3_ast dividend = Z3_mk_ite(context, shrinks, smaller, larger);
  Z3_ast divisor = power(context, width, 5, -asked.scale);
  Z3_ast quotient = Z3_mk_bvudiv(context, dividend, divisor);
  Z3_ast loses_low =
      z3_both(context, shrinks, differ(context, Z3_mk_bvshl(context, smaller, distance), product));
  Z3_ast loses_high = z3_both(context, Z3_mk_not(context, shrinks),
                              differ(context, Z3_mk_bvlshr(context, larger, distance), product));
  Z3_ast zero = z3_word(context, width, 0);
  return (struct scaled){
      z3_slice(context, quotient, 0, limit),
      z3_either(context, loses_low,
                differ(context, Z3_mk_bvurem(context, dividend, divisor), zero)),
      z3_either(context, loses_high,
                Z3_mk_not(context,
                          z3_equals_word(context, z3_slice(context, quotient, limit, width - limit),
                                         0)))};
}

static Z3_ast round_off(Z3_context context, struct scaled number, Z3_ast rounding) {
  unsigned width = z3_width(context, number.twice);
  Z3_ast has_half = z3_bit_is_set(context, number.twice, 0);
  Z3_ast breaks_tie = z3_either(context, number.has_rest, z3_bit_is_set(context, number.twice, 1));
  Z3_ast outwards = z3_both(context, z3_equals_word(context, rounding, DIGITS_OUTWARDS),
                            z3_either(context, has_half, number.has_rest));
  Z3_ast rises = Z3_mk_ite(context, z3_equals_word(context, rounding, DIGITS_TO_NEAREST),
                           z3_both(context, has_half, breaks_tie), outwards);
  return Z3_mk_bvadd(context,
                     resized(context, z3_slice(context, number.twice, 1, width - 1), width),
                     resized(context, z3_bit_of(context, rises), width));
}

Z3_ast z3_digits(Z3_context context, Z3_ast mantissa, Z3_ast request, struct bounds known) {
  if (~(known.zeros | known.ones) & width_mask(REQUEST_ROUNDING) & ~width_mask(REQUEST_SCALE))
    return NULL;
  struct digits_request asked = digits_request_unpack(known.ones);
  struct scaled number =
      scale(context, mantissa, z3_slice(context, request, 0, REQUEST_SCALE), asked);
  Z3_ast whole = round_off(context, number, z3_slice(context, request, REQUEST_ROUNDING, 2));
  unsigned width = z3_width(context, whole) + 8 + asked.count / 64;
  Z3_ast digits = NULL, ten = z3_word(context, width, 10);
  whole = resized(context, whole, width);
  for (int i = 0; i < DIGITS_PER_WORD; i++) {
    int place = asked.word * DIGITS_PER_WORD + i;
    Z3_ast digit = z3_word(context, 4, 0);
    if (place <= asked.count + 1 + asked.count / 256) // the limit on bits leaves no more
      digit = z3_slice(context,
                       Z3_mk_bvurem(context,
                                    Z3_mk_bvudiv(context, whole, power(context, width, 10, place)),
                                    ten),
                       0, 4);
    digits = digits ? Z3_mk_concat(context, digit, digits) : digit;
  }
  return Z3_mk_ite(context, number.is_too_large, z3_word(context, 64, 0), digits);
}
