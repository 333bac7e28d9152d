// Floating point. The host computes numbers. NaNs are worked out here, because which one survives
// depends on an order of operands that a compiler is free to change.
#include "term/float.h"

#include "term/decimal/digits.h"
#include "term/node.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <xmmintrin.h>

static_assert(LDBL_MANT_DIG == 64 && FLT_EVAL_METHOD == 0, "the host needs x87 and SSE floats");

union float_view {
  float_bits bits;
  _Float16 as_16;
  float as_32;
  double as_64;
  long double as_80;
  __float128 as_128;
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
  unsigned room = float_format(to).fraction_width;
  float_bits payload = nan & low_bits(had);
  payload = room > had ? payload << (room - had) : payload >> (had - room);
  return nan >> (from - 1) << (to - 1) | (float_default_nan(to) & low_bits(to - 1)) | payload;
}

// SSE prefers the first NaN; x87 prefers the larger payload, and then the positive sign. The wider
// format, which is done in software, is taken to do as SSE does.
static float_bits surviving_nan(float_bits left, float_bits right, unsigned width) {
  if (!is_nan(left, width))
    return right;
  if (width != 80 || !is_nan(right, width))
    return left;
  if ((uint64_t)left == (uint64_t)right)
    return left & right;
  return (uint64_t)left > (uint64_t)right ? left : right;
}

// Of any width but 128.
static long double widen(float_bits bits, unsigned width) {
  union float_view view = {bits};
  if (width == 80 && !(bits >> 64 & 0x7FFF)) // software does not know x87's pseudo-denormals
    view.bits |= (bits >> 63 & 1) << 64;
  return width == 32   ? view.as_32
         : width == 64 ? view.as_64
         : width == 80 ? view.as_80
                       : view.as_16;
}

static __float128 widest(float_bits bits, unsigned width) {
  return width == 128 ? (union float_view){bits}.as_128 : widen(bits, width);
}

// These are macros so that each width rounds once, in its own type.
#define ROUNDED(width, number)                       \
  (((width) == 32   ? bits_32((float)(number))       \
    : (width) == 64 ? bits_64((double)(number))      \
    : (width) == 80 ? bits_80((long double)(number)) \
    : (width) == 16 ? bits_16((_Float16)(number))    \
                    : bits_128((__float128)(number))))
#define COMPUTE(op, a, b, root)    \
  ((op) == TERM_FADD   ? (a) + (b) \
   : (op) == TERM_FSUB ? (a) - (b) \
   : (op) == TERM_FMUL ? (a) * (b) \
   : (op) == TERM_FDIV ? (a) / (b) \
   : isless(a, 0)      ? NAN       \
                       : root(a))

static float_bits bits_of(const void *number, size_t size) {
  float_bits bits = 0;
  memcpy(&bits, number, size);
  return bits;
}
static float_bits bits_16(_Float16 number) { return bits_of(&number, 2); }
static float_bits bits_32(float number) { return bits_of(&number, 4); }
static float_bits bits_64(double number) { return bits_of(&number, 8); }
static float_bits bits_80(long double number) { return bits_of(&number, 10); }
static float_bits bits_128(__float128 number) { return bits_of(&number, 16); }

// glibc declares it only for GCC.
__float128 quadruple_root(__float128 number) __asm__("sqrtf128");

// A double has so many more bits than a half that rounding twice does no harm.
static float_bits rare_arithmetic(enum term_op op, unsigned width, union float_view a,
                                  union float_view b) {
  return width == 16 ? bits_16((_Float16)COMPUTE(op, (double)a.as_16, (double)b.as_16, sqrt))
                     : bits_128(COMPUTE(op, a.as_128, b.as_128, quadruple_root));
}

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
                      : width == 80 ? bits_80(COMPUTE(op, a.as_80, b.as_80, sqrtl))
                                    : rare_arithmetic(op, width, a, b);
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
  if (is_nan(bits, from))
    return quiet(bits, from, to);
  return from == 128 ? ROUNDED(to, widest(bits, from)) : ROUNDED(to, widen(bits, from));
}

static float_bits to_signed(float_bits bits, unsigned from, unsigned to) {
  float_bits least = (float_bits)1 << (to - 1);
  if (!is_number(bits, from))
    return least;
  if (from == 128) {
    __float128 number = widest(bits, from);
    return number >= least || -number >= least ? least
                                               : (float_bits)(__int128)number & low_bits(to);
  }
  long double number = widen(bits, from);
  if (fabsl(number) >= (long double)least)
    return least;
  return (float_bits)(to <= 64 ? (int64_t)number : (__int128)number) & low_bits(to);
}

static float_bits from_signed(float_bits bits, unsigned from, unsigned to) {
  __int128 number = (__int128)(bits << (128 - from)) >> (128 - from);
  return from <= 64 ? ROUNDED(to, (int64_t)number) : ROUNDED(to, number);
}

static bool compare(enum term_op op, unsigned width, float_bits left, float_bits right) {
  if (!is_number(left, width) || !is_number(right, width))
    return false;
  if (width == 128)
    return op == TERM_FEQ ? widest(left, width) == widest(right, width)
                          : widest(left, width) < widest(right, width);
  return op == TERM_FEQ ? widen(left, width) == widen(right, width)
                        : widen(left, width) < widen(right, width);
}

static float_bits magnitude(float_bits bits, unsigned width) { return bits & low_bits(width - 1); }

static bool is_subnormal(float_bits bits, unsigned width) {
  return magnitude(bits, width) &&
         !(magnitude(bits, width) >> (width - 1 - float_format(width).exponent_width));
}

static bool is_signalling(float_bits bits, unsigned width) {
  return is_unsupported(bits, width) ||
         (is_nan(bits, width) && !(bits >> (float_format(width).fraction_width - 1) & 1));
}

static float_bits flushed(float_bits bits, unsigned width) {
  return is_subnormal(bits, width) ? bits ^ magnitude(bits, width) : bits;
}

struct outcome {
  float_bits result;
  unsigned exceptions;
};

// The host's own rounding and flags, in both of its units. What is volatile stays between the
// changes of mode.
static struct outcome on_host(struct float_operation how, float_bits left, float_bits right) {
  enum { SSE_MASKED = 0x1f80, SSE_ROUNDING = 13, X87_MASKED = 0x37f, X87_ROUNDING = 10 };
  unsigned rounding = how.mode & ROUNDING_MASK;
  uint16_t control = (uint16_t)(X87_MASKED | rounding << X87_ROUNDING), usual = X87_MASKED, status;
  volatile float_bits a = left, b = right;
  _mm_setcsr(SSE_MASKED | rounding << SSE_ROUNDING);
  __asm__ volatile("fnclex; fldcw %0" : : "m"(control) : "memory");
  volatile float_bits result = float_apply(how.op, how.from, how.to, a, b);
  __asm__ volatile("fnstsw %0; fldcw %1" : "=m"(status) : "m"(usual) : "memory");
  unsigned raised = _mm_getcsr() | status;
  _mm_setcsr(SSE_MASKED);
  return (struct outcome){
      result, raised & (FLOAT_DIVIDES_BY_ZERO | FLOAT_OVERFLOW | FLOAT_UNDERFLOW | FLOAT_INEXACT)};
}

static unsigned truncation_exceptions(struct float_operation how, float_bits bits) {
  if (!is_number(bits, how.from))
    return FLOAT_INVALID;
  __float128 number = widest(bits, how.from), end = (float_bits)1 << (how.to - 1);
  if (number >= end || -number - end >= 1)
    return FLOAT_INVALID;
  return (__float128)(__int128)number != number ? FLOAT_INEXACT : 0;
}

// Those that the operands decide, given what else was raised.
static unsigned operand_exceptions(struct float_operation how, float_bits left, float_bits right,
                                   struct outcome outcome) {
  unsigned width = how.from;
  if (is_signalling(left, width) || is_signalling(right, width))
    return FLOAT_INVALID;
  if (is_nan(left, width) || is_nan(right, width))
    return how.op == TERM_FLT ? FLOAT_INVALID : 0;
  if (how.to > 1 && is_nan(outcome.result, how.to))
    return FLOAT_INVALID;
  return (is_subnormal(left, width) || is_subnormal(right, width)) &&
                 !(outcome.exceptions & FLOAT_DIVIDES_BY_ZERO)
             ? FLOAT_SUBNORMAL_OPERAND
             : 0;
}

static struct outcome in_mode(struct float_operation how, float_bits left, float_bits right) {
  if (float_op_takes_integer(how.op))
    return on_host(how, left, right);
  right = float_op_is_binary(how.op) ? right : left;
  if (how.mode & FLUSHES_OPERANDS && float_may_flush(how.from)) {
    left = flushed(left, how.from);
    right = flushed(right, how.from);
  }
  if (how.op == TERM_FLOAT_TO_SIGNED)
    return (struct outcome){to_signed(left, how.from, how.to), truncation_exceptions(how, left)};
  struct outcome outcome = on_host(how, left, right);
  outcome.exceptions |= operand_exceptions(how, left, right, outcome);
  if (how.mode & FLUSHES_RESULTS && float_may_flush(how.to) &&
      (outcome.exceptions & FLOAT_UNDERFLOW || is_subnormal(outcome.result, how.to))) {
    outcome.result ^= magnitude(outcome.result, how.to);
    outcome.exceptions |= FLOAT_UNDERFLOW | FLOAT_INEXACT;
  }
  return outcome;
}

bool float_operation_is_valid(struct float_operation how) {
  if (how.op >= TERM_FLOAT_TO_FLOAT)
    return how.from && term_can_convert(how.op, how.from, how.to) &&
           (how.op != TERM_FLOAT_TO_FLOAT || how.from != how.to);
  return term_op_is_float(how.op) && is_float_width(how.from) &&
         how.to == (how.op == TERM_FEQ || how.op == TERM_FLT ? 1 : how.from);
}

float_bits float_apply(enum term_op op, uint32_t detail, unsigned result_width, float_bits left,
                       float_bits right) {
  unsigned width = detail;
  switch (op) {
  case TERM_FEQ:
  case TERM_FLT: return compare(op, width, left, right);
  case TERM_FLOAT_TO_FLOAT: return to_float(left, width, result_width);
  case TERM_FLOAT_TO_SIGNED: return to_signed(left, width, result_width);
  case TERM_SIGNED_TO_FLOAT: return from_signed(left, width, result_width);
  case TERM_UNSIGNED_TO_FLOAT: return ROUNDED(result_width, left);
  case TERM_FSQRT: return arithmetic(op, width, left, 0);
  case TERM_FLOAT_ROUNDED: return in_mode(float_operation_unpack(detail), left, right).result;
  case TERM_FLOAT_EXCEPTIONS:
    return in_mode(float_operation_unpack(detail), left, right).exceptions;
  case TERM_FLOAT_DIGITS: return digits_apply((uint64_t)left, (uint64_t)right);
  default:
    assert(op >= TERM_FADD && op <= TERM_FDIV);
    // A constant width lets the compiler drop the other formats' work.
    return width == 64 ? arithmetic(op, 64, left, right) : arithmetic(op, width, left, right);
  }
}

uint64_t term_float_word(enum term_op op, uint32_t detail, unsigned result_width, uint64_t left,
                         uint64_t right) {
  float_bits mask = low_bits((uint16_t)detail);
  return (uint64_t)float_apply(op, detail, result_width, left & mask, right & mask);
}
