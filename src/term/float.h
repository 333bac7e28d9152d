// Floating point on bit patterns of any supported width, as x86 does it.
#pragma once
#include "term/term.h"

typedef unsigned __int128 float_bits;

// From the top: sign, exponent, x87's explicit integer bit, fraction.
struct float_format {
  unsigned exponent_width, fraction_width;
};

static inline bool is_float_width(unsigned width) {
  return width == 16 || width == 32 || width == 64 || width == 80 || width == 128;
}

static inline struct float_format float_format(unsigned width) {
  switch (width) {
  case 16: return (struct float_format){5, 10};
  case 32: return (struct float_format){8, 23};
  case 64: return (struct float_format){11, 52};
  default: return (struct float_format){15, width == 80 ? 63 : 112};
  }
}

// What an invalid operation gives: negative, quiet, and with no payload.
static inline float_bits float_default_nan(unsigned width) {
  return ((float_bits)2 << (width - 1)) -
         ((float_bits)1 << (float_format(width).fraction_width - 1));
}

// These two are numbered as x86 numbers them. A mode is a rounding, and any of the flags below it.
enum rounding { ROUND_NEAREST, ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO };
enum { ROUNDING_MASK = 3, FLUSHES_RESULTS = 4, FLUSHES_OPERANDS = 8, FLOAT_MODES = 16 };
enum float_exception {
  FLOAT_INVALID = 1,
  FLOAT_SUBNORMAL_OPERAND = 2,
  FLOAT_DIVIDES_BY_ZERO = 4,
  FLOAT_OVERFLOW = 8,
  FLOAT_UNDERFLOW = 16,
  FLOAT_INEXACT = 32,
};
enum { FLOAT_EXCEPTIONS_WIDTH = 8 };

// An operation in a mode. TERM_FLOAT_ROUNDED gives its result and TERM_FLOAT_EXCEPTIONS what it
// raises, and each holds one as its detail. TERM_FLT raises FLOAT_INVALID for any NaN, and TERM_FEQ
// only for a signalling one.
struct float_operation {
  enum term_op op;
  unsigned from, to, mode;
};

static inline uint32_t float_operation_pack(struct float_operation how) {
  return how.from | (how.to - 1) << 16 | how.mode << 23 | (uint32_t)(how.op - TERM_FADD) << 27;
}
static inline struct float_operation float_operation_unpack(uint32_t detail) {
  return (struct float_operation){TERM_FADD + (detail >> 27), (uint16_t)detail,
                                  (detail >> 16 & 127) + 1, detail >> 23 & (FLOAT_MODES - 1)};
}
static inline bool float_op_is_binary(enum term_op op) { return op < TERM_FSQRT; }
static inline bool float_op_takes_integer(enum term_op op) {
  return op == TERM_SIGNED_TO_FLOAT || op == TERM_UNSIGNED_TO_FLOAT;
}
// Only SSE flushes subnormal numbers to zero.
static inline bool float_may_flush(unsigned width) { return width == 32 || width == 64; }

bool float_operation_is_valid(struct float_operation how);
// `kind` is TERM_FLOAT_ROUNDED or TERM_FLOAT_EXCEPTIONS. `right` is ignored if the operation has
// one operand.
term_t term_float(struct terms *terms, enum term_op kind, struct float_operation how, term_t left,
                  term_t right);

// As term_float_word, for widths up to 128.
float_bits float_apply(enum term_op op, uint32_t detail, unsigned result_width, float_bits left,
                       float_bits right);
