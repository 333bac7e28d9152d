// Exact arithmetic on a natural number that is longer than any term: a long double may take 16,000
// bits.
#include "term/decimal/digits.h"

#include "base/vector.h"

#include <stdbool.h>

typedef VECTOR(uint64_t) natural; // the lowest word first, and no zero at the top

// Multiplies, and then adds the carry.
static void multiply(natural *number, uint64_t factor, uint64_t carry) {
  VECTOR_EACH (word, *number) {
    unsigned __int128 product = (unsigned __int128)*word * factor + carry;
    *word = (uint64_t)product;
    carry = (uint64_t)(product >> 64);
  }
  if (carry)
    VECTOR_PUSH(*number, carry);
}

// Returns the remainder.
static uint64_t divide(natural *number, uint64_t divisor) {
  uint64_t rest = 0;
  for (size_t i = number->count; i--;) {
    unsigned __int128 dividend = (unsigned __int128)rest << 64 | number->at[i];
    number->at[i] = (uint64_t)(dividend / divisor);
    rest = (uint64_t)dividend - number->at[i] * divisor;
  }
  number->count -= number->count && !VECTOR_LAST(*number);
  return rest;
}

// The largest power of the base that fits a word and that `count` allows, which is then lowered.
static uint64_t take_power(unsigned base, int *count) {
  uint64_t power = 1;
  for (uint64_t most = UINT64_MAX / base; *count > 0 && power <= most; --*count)
    power *= base;
  return power;
}

static void scale_up(natural *number, unsigned base, int count) {
  while (count > 0 && number->count)
    multiply(number, take_power(base, &count), 0);
}

// Returns whether anything was lost.
static bool scale_down(natural *number, unsigned base, int count) {
  bool is_inexact = false;
  while (count > 0 && number->count)
    is_inexact |= divide(number, take_power(base, &count)) != 0;
  return is_inexact;
}

// Of mantissa * 2^twos * 5^fives, to within 2.
static int estimated_bits(uint64_t mantissa, int twos, int fives) {
  enum { LOG2_OF_5 = 152170 }; // in units of 2^-16
  return 64 - __builtin_clzll(mantissa) + twos + (int)((int64_t)fives * LOG2_OF_5 >> 16);
}

uint64_t digits_apply(uint64_t mantissa, uint64_t request) {
  struct digits_request asked = digits_request_unpack(request);
  natural number = {0};
  int twos = asked.exponent + asked.scale + 1; // the last bit is a half
  // The solver tries many numbers that are far from the one that a scale was chosen for.
  int bits = mantissa ? estimated_bits(mantissa, twos, asked.scale) : 0;
  if (!mantissa || bits > (int)digits_bit_limit(asked.count) + 4)
    return 0;
  if (bits < -4)
    return asked.rounding == DIGITS_OUTWARDS && !asked.word;
  multiply(&number, 1, mantissa);
  scale_up(&number, 5, asked.scale);
  scale_up(&number, 2, twos);
  bool has_rest = scale_down(&number, 2, -twos);
  has_rest |= scale_down(&number, 5, -asked.scale);
  if (number.count && 64 * number.count - (size_t)__builtin_clzll(VECTOR_LAST(number)) >
                          digits_bit_limit(asked.count)) {
    VECTOR_FREE(number);
    return 0;
  }
  bool has_half = divide(&number, 2), is_odd = number.count && number.at[0] & 1;
  multiply(&number, 1,
           asked.rounding == DIGITS_TO_NEAREST
               ? has_half && (has_rest || is_odd)
               : asked.rounding == DIGITS_OUTWARDS && (has_half || has_rest));
  scale_down(&number, 10, asked.word * DIGITS_PER_WORD);
  uint64_t digits = 0, low = divide(&number, take_power(10, &(int){DIGITS_PER_WORD}));
  for (unsigned i = 0; low; i++, low /= 10)
    digits |= low % 10 << 4 * i;
  VECTOR_FREE(number);
  return digits;
}
