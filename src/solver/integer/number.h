// Integers of up to 125 bits. Exact operations raise a flag when a result does not fit, and those
// on intervals widen it instead.
#pragma once
#include "base/alloc.h"

#include <stdbool.h>
#include <stdint.h>

typedef __int128 number;

// As a lower bound, -UNBOUNDED is no bound, and so is UNBOUNDED as an upper one.
#define UNBOUNDED ((number)1 << 125)

static inline bool number_is_word(number a) { return a == (int64_t)a; }
static inline number number_abs(number a) { return a < 0 ? -a : a; }
static inline int number_sign(number a) { return (a > 0) - (a < 0); }
static inline number number_min(number a, number b) { return a < b ? a : b; }
static inline number number_max(number a, number b) { return a > b ? a : b; }
static inline number number_clamp(number a, number low, number high) {
  return number_max(low, number_min(a, high));
}

static inline number saturated(number a) { return number_clamp(a, -UNBOUNDED, UNBOUNDED); }

static inline number saturated_product(number a, number b) {
  if (LIKELY(a == (int32_t)a && number_is_word(b)))
    return (number)(int64_t)a * (int64_t)b;
  unsigned __int128 size;
  if (__builtin_mul_overflow((unsigned __int128)number_abs(a), (unsigned __int128)number_abs(b),
                             &size) ||
      size > UNBOUNDED)
    size = UNBOUNDED;
  return (a < 0) != (b < 0) ? -(number)size : (number)size;
}

static inline number exact(number a, bool *overflowed) {
  if (LIKELY(a < UNBOUNDED && a > -UNBOUNDED))
    return a;
  *overflowed = true;
  return 1;
}

// a + b * c
static inline number exact_sum(number a, number b, number c, bool *overflowed) {
  return exact(a + exact(saturated_product(b, c), overflowed), overflowed);
}

// The divisor is positive in these two.
static inline number floor_quotient(number a, number divisor) {
  if (divisor == 1)
    return a;
  if (number_is_word(divisor) && !(divisor & (divisor - 1)))
    return a >> __builtin_ctzll((uint64_t)divisor);
  number rounded = a < 0 ? a - divisor + 1 : a;
  return number_is_word(rounded) && number_is_word(divisor) ? (int64_t)rounded / (int64_t)divisor
                                                            : rounded / divisor;
}
static inline number ceiling_quotient(number a, number divisor) {
  return -floor_quotient(-a, divisor);
}

static inline number number_gcd(number a, number b) {
  a = number_abs(a);
  b = number_abs(b);
  while (a && b != 1) {
    number rest = b - a * floor_quotient(b, a);
    b = a;
    a = rest;
  }
  return b;
}

// The integers from `low` to `high`.
struct span {
  number low, high;
};

#define SPAN_ANY ((struct span){-UNBOUNDED, UNBOUNDED})

static inline struct span span_at_most(number high) { return (struct span){-UNBOUNDED, high}; }
static inline struct span span_at_least(number low) { return (struct span){low, UNBOUNDED}; }
static inline struct span span_only(number value) { return (struct span){value, value}; }
static inline bool span_has(struct span a, number value) {
  return a.low <= value && value <= a.high;
}
static inline bool span_within(struct span part, struct span whole) {
  return whole.low <= part.low && part.high <= whole.high;
}
static inline struct span span_meet(struct span a, struct span b) {
  return (struct span){number_max(a.low, b.low), number_min(a.high, b.high)};
}
static inline struct span span_join(struct span a, struct span b) {
  return (struct span){number_min(a.low, b.low), number_max(a.high, b.high)};
}

static inline struct span span_sum(struct span a, struct span b) {
  return (struct span){
      a.low <= -UNBOUNDED || b.low <= -UNBOUNDED ? -UNBOUNDED : saturated(a.low + b.low),
      a.high >= UNBOUNDED || b.high >= UNBOUNDED ? UNBOUNDED : saturated(a.high + b.high)};
}

static inline struct span span_scaled(struct span a, number factor) {
  if (factor == 1)
    return a;
  number low = saturated_product(factor, a.low), high = saturated_product(factor, a.high);
  return factor < 0 ? (struct span){high, low} : (struct span){low, high};
}

static inline struct span span_product(struct span a, struct span b) {
  return span_join(span_scaled(a, b.low), span_scaled(a, b.high));
}

// Of each member divided by a positive number and rounded down.
static inline struct span span_floor(struct span a, number divisor) {
  return (struct span){a.low <= -UNBOUNDED ? a.low : floor_quotient(a.low, divisor),
                       a.high >= UNBOUNDED ? a.high : floor_quotient(a.high, divisor)};
}

// The integers x for which factor * x + constant is in the span. The factor is not 0.
static inline struct span span_solved(struct span a, number factor, number constant) {
  a = span_scaled(span_sum(a, span_only(-constant)), number_sign(factor));
  factor = number_abs(factor);
  return (struct span){a.low <= -UNBOUNDED ? a.low : ceiling_quotient(a.low, factor),
                       a.high >= UNBOUNDED ? a.high : floor_quotient(a.high, factor)};
}
