// How printf asks the engine for the decimal digits of a floating-point number.
#pragma once
#include <stdint.h>

enum { DIGITS_PER_WORD = 16 };
enum digits_rounding { DIGITS_TO_NEAREST, DIGITS_INWARDS, DIGITS_OUTWARDS };

// The digits are those of mantissa * 2^exponent * 10^scale, rounded to an integer, which must have
// at most `count` of them. The answer has a nibble for each of those in one word, from the lowest.
struct digits_request {
  int16_t exponent, scale;
  uint16_t count, word;
  enum digits_rounding rounding;
};

enum { REQUEST_SCALE = 16, REQUEST_COUNT = 32, REQUEST_WORD = 48, REQUEST_ROUNDING = 62 };

static inline uint64_t digits_request_pack(struct digits_request request) {
  return (uint16_t)request.exponent | (uint64_t)(uint16_t)request.scale << REQUEST_SCALE |
         (uint64_t)request.count << REQUEST_COUNT | (uint64_t)request.word << REQUEST_WORD |
         (uint64_t)request.rounding << REQUEST_ROUNDING;
}

static inline struct digits_request digits_request_unpack(uint64_t bits) {
  return (struct digits_request){(int16_t)bits, (int16_t)(bits >> REQUEST_SCALE),
                                 (uint16_t)(bits >> REQUEST_COUNT), bits >> REQUEST_WORD & 0x3fff,
                                 bits >> REQUEST_ROUNDING};
}

// NOLINTBEGIN(bugprone-reserved-identifier)
uint64_t __tine_float_digits(uint64_t mantissa, uint64_t request);
// No finite value of the number has a larger decimal exponent. It asks no solver.
int __tine_float_decade_limit(long double number);
// NOLINTEND(bugprone-reserved-identifier)
