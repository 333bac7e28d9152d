// TERM_FLOAT_DIGITS: a word of the decimal digits of a binary number. Its operands are a mantissa
// and a request, as for __tine_float_digits.
#pragma once
#include "libc/stdio/printf/digits.h"

// Twice the number, rounded down, fits in so many bits. Where it does not, the digits are zeros.
static inline unsigned digits_bit_limit(unsigned count) { return count * 10 / 3 + 3; }

uint64_t digits_apply(uint64_t mantissa, uint64_t request);
