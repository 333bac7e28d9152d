// Floating point on bit patterns of any supported width, as x86 does it.
#pragma once
#include "term/term.h"

typedef unsigned __int128 float_bits;

// From the top: sign, exponent, x87's explicit integer bit, fraction.
struct float_format {
  unsigned exponent_width, fraction_width;
};

static inline bool is_float_width(unsigned width) {
  return width == 32 || width == 64 || width == 80;
}

static inline struct float_format float_format(unsigned width) {
  if (width == 32)
    return (struct float_format){8, 23};
  return width == 64 ? (struct float_format){11, 52} : (struct float_format){15, 63};
}

// What an invalid operation gives: negative, quiet, and with no payload.
static inline float_bits float_default_nan(unsigned width) {
  return ((float_bits)1 << width) - ((float_bits)1 << (float_format(width).fraction_width - 1));
}

// As term_float_word, for widths up to 128.
float_bits float_apply(enum term_op op, unsigned operand_width, unsigned result_width,
                       float_bits left, float_bits right);
