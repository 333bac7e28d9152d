// Floating point. The host computes numbers. NaNs are worked out here, because which one survives
// depends on an order of operands that a compiler is free to change.
#include "term/float.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

static_assert(LDBL_MANT_DIG == 64 && FLT_EVAL_METHOD == 0, "the host needs x87 and SSE floats");

union float_view {
  float_bits bits;
  float as_32;
  double as_64;
  long double as_80;
};

static float_bits low_bits(unsigned count) { return ~(float_bits)0 >> (128 - count); }

// x87 refuses a number that has an exponent and no integer bit.
static bool is_unsupported(float_bits bits, unsigned width) {
  return width == 80 && (bits >> 64 & 0x7FFF) && !(bits >> 63 & 1);
}

static bool is_nan(float_bits bits, unsigned width) {
  float_bits infinity = float_default_nan(width) & (float_default_nan(width) - 1);
  return (bits | (float_bits)1 << (width - 1)) > infinity;
}

// The NaN with its sign and as much of its payload as fits, made quiet.
static float_bits quiet(float_bits nan, unsigned from, unsigned to) {
  unsigned had = float_format(from).fraction_width;
  float_bits payload = (nan & low_bits(had)) << float_format(to).fraction_width >> had;
  return nan >> (from - 1) << (to - 1) | (float_default_nan(to) & low_bits(to - 1)) | payload;
}

// SSE prefers the first NaN; x87 prefers the larger payload, and then the positive sign.
static float_bits surviving_nan(float_bits left, float_bits right, unsigned width) {
  if (!is_nan(left, width))
    return right;
  if (width != 80 || !is_nan(right, width))
    return left;
  if ((uint64_t)left == (uint64_t)right)
    return left & right;
  return (uint64_t)left > (uint64_t)right ? left : right;
}

static long double widen(float_bits bits, unsigned width) {
  union float_view view = {bits};
  return width == 32 ? view.as_32 : width == 64 ? view.as_64 : view.as_80;
}

// These are macros so that each width rounds once, in its own type.
#define ROUNDED(width, number)                  \
  (((width) == 32   ? bits_32((float)(number))  \
    : (width) == 64 ? bits_64((double)(number)) \
                    : bits_80((long double)(number))))
#define COMPUTE(op, a, b, root)    \
  ((op) == TERM_FADD   ? (a) + (b) \
   : (op) == TERM_FSUB ? (a) - (b) \
   : (op) == TERM_FMUL ? (a) * (b) \
   : (op) == TERM_FDIV ? (a) / (b) \
   : (a) < 0           ? NAN       \
                       : root(a))

static float_bits bits_of(const void *number, size_t size) {
  float_bits bits = 0;
  memcpy(&bits, number, size);
  return bits;
}
static float_bits bits_32(float number) { return bits_of(&number, 4); }
static float_bits bits_64(double number) { return bits_of(&number, 8); }
static float_bits bits_80(long double number) { return bits_of(&number, 10); }

static inline float_bits arithmetic(enum term_op op, unsigned width, float_bits left,
                                    float_bits right) {
  if (is_unsupported(left, width) || is_unsupported(right, width))
    return float_default_nan(width);
  if (is_nan(left, width) || is_nan(right, width))
    return quiet(surviving_nan(left, right, width), width, width);
  union float_view a = {left};
  union float_view b = {right};
  float_bits result = width == 32   ? bits_32(COMPUTE(op, a.as_32, b.as_32, sqrtf))
                      : width == 64 ? bits_64(COMPUTE(op, a.as_64, b.as_64, sqrt))
                                    : bits_80(COMPUTE(op, a.as_80, b.as_80, sqrtl));
  return is_nan(result, width) ? float_default_nan(width) : result;
}

static bool is_number(float_bits bits, unsigned width) {
  return !is_unsupported(bits, width) && !is_nan(bits, width);
}

static float_bits to_float(float_bits bits, unsigned from, unsigned to) {
  if (from == to)
    return bits;
  if (is_unsupported(bits, from))
    return float_default_nan(to);
  return is_nan(bits, from) ? quiet(bits, from, to) : ROUNDED(to, widen(bits, from));
}

static float_bits to_signed(float_bits bits, unsigned from, unsigned to) {
  float_bits least = (float_bits)1 << (to - 1);
  if (!is_number(bits, from))
    return least;
  long double number = widen(bits, from);
  if (fabsl(number) >= (long double)least)
    return least;
  return (float_bits)(to <= 64 ? (int64_t)number : (__int128)number) & low_bits(to);
}

static float_bits from_signed(float_bits bits, unsigned from, unsigned to) {
  __int128 number = (__int128)(bits << (128 - from)) >> (128 - from);
  return from <= 64 ? ROUNDED(to, (int64_t)number) : ROUNDED(to, number);
}

float_bits float_apply(enum term_op op, unsigned operand_width, unsigned result_width,
                       float_bits left, float_bits right) {
  unsigned width = operand_width;
  switch (op) {
  case TERM_FEQ:
  case TERM_FLT:
    if (!is_number(left, width) || !is_number(right, width))
      return false;
    return op == TERM_FEQ ? widen(left, width) == widen(right, width)
                          : widen(left, width) < widen(right, width);
  case TERM_FLOAT_TO_FLOAT: return to_float(left, width, result_width);
  case TERM_FLOAT_TO_SIGNED: return to_signed(left, width, result_width);
  case TERM_SIGNED_TO_FLOAT: return from_signed(left, width, result_width);
  case TERM_UNSIGNED_TO_FLOAT: return ROUNDED(result_width, left);
  case TERM_FSQRT: return arithmetic(op, width, left, 0);
  default:
    assert(op >= TERM_FADD && op <= TERM_FDIV);
    // A constant width lets the compiler drop the other formats' work.
    return width == 64 ? arithmetic(op, 64, left, right) : arithmetic(op, width, left, right);
  }
}

uint64_t term_float_word(enum term_op op, unsigned operand_width, unsigned result_width,
                         uint64_t left, uint64_t right) {
  float_bits mask = low_bits(operand_width);
  return (uint64_t)float_apply(op, operand_width, result_width, left & mask, right & mask);
}
