// strtol and its kin, with one fork for each digit. errno is left alone when there are no digits.
//
// The including file defines `character` as the type, IS_BLANK as its test for spaces, and
// NAMED(tol) and C23_NAMED(tol) as the two names of strtol.
#pragma once
#include "engine.h"
#include "libc/characters.h"
#include "unused.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>

// No number of SAFE_DIGITS digits overflows, in any base.
enum { SAFE_DIGITS = 12 };

struct number {
  unsigned long long magnitude;
  bool negative, too_large;
};

// Skips a "0x", or C23's "0b", that the base allows, and settles a base of 0.
static const character *skip_prefix(const character *text, unsigned *base, bool is_c23) {
  bool may_be_hexadecimal = *base == 0 || *base == 16;
  bool may_be_binary = is_c23 && (*base == 0 || *base == 2);
  if ((may_be_hexadecimal || may_be_binary) && text[0] == '0') {
    if (may_be_hexadecimal && to_lower(text[1]) == 'x' && digit_value(text[2]) < 16) {
      *base = 16;
      return text + 2;
    }
    if (may_be_binary && to_lower(text[1]) == 'b' && digit_value(text[2]) < 2) {
      *base = 2;
      return text + 2;
    }
    if (*base == 0)
      *base = 8;
  }
  if (*base == 0)
    *base = 10;
  return text;
}

static struct number scan(const character *text, character **end, unsigned base, bool is_c23) {
  struct number number = {0};
  if (base == 1 || base > LARGEST_BASE) {
    errno = EINVAL;
    return number;
  }
  const character *at = text;
  while (IS_BLANK(*at))
    at++;
  // A choice of sign, address or base is a fork, since a symbolic one would burden every digit.
  number.negative = __tine_split(*at == '-');
  at += __tine_split(number.negative | (*at == '+'));
  const character *digits = at = skip_prefix(at, &base, is_c23);
  base = __tine_split(base);
  unsigned long long limit = ULLONG_MAX / base;
  for (; digit_value(*at) < base; at++) {
    // The masks change nothing, but give ranges which show that a short number cannot overflow.
    unsigned digit = base <= 10 ? *at & 15 : digit_value(*at) & 63;
    number.too_large |= number.magnitude > limit;
    number.magnitude *= base;
    if (at - digits >= SAFE_DIGITS)
      number.too_large |= number.magnitude + digit < digit;
    number.magnitude += digit;
  }
  if (end)
    *end = (character *)(at == digits ? text : at);
  return number;
}

static unsigned long long clamp(struct number number, unsigned long long largest,
                                unsigned long long otherwise) {
  bool out_of_range = number.too_large | (number.magnitude > largest);
  errno = out_of_range ? ERANGE : errno;
  return out_of_range ? otherwise : number.negative ? -number.magnitude : number.magnitude;
}

static long long to_signed(struct number number, unsigned long long maximum) {
  unsigned long long largest = maximum + number.negative;
  return (long long)clamp(number, largest, number.negative ? -largest : largest);
}

static unsigned long long to_unsigned(struct number number, unsigned long long maximum) {
  return clamp(number, maximum, maximum);
}

#define DEFINE(type, name, convert, maximum, is_c23)                              \
  type name(const character *restrict text, character **restrict end, int base) { \
    return (type)convert(scan(text, end, base, is_c23), maximum);                 \
  }

#define DEFINE_WITH_LOCALE(type, name, plain)                                           \
  type name(const character *text, character **end, int base, UNUSED locale_t locale) { \
    return plain(text, end, base);                                                      \
  }

#define DEFINE_ALL(named, is_c23)                                           \
  DEFINE(long, named(tol), to_signed, LONG_MAX, is_c23)                     \
  DEFINE(long long, named(toll), to_signed, LLONG_MAX, is_c23)              \
  DEFINE(intmax_t, named(toimax), to_signed, INTMAX_MAX, is_c23)            \
  DEFINE(unsigned long, named(toul), to_unsigned, ULONG_MAX, is_c23)        \
  DEFINE(unsigned long long, named(toull), to_unsigned, ULLONG_MAX, is_c23) \
  DEFINE(uintmax_t, named(toumax), to_unsigned, UINTMAX_MAX, is_c23)        \
  DEFINE_WITH_LOCALE(long, named(tol_l), named(tol))                        \
  DEFINE_WITH_LOCALE(long long, named(toll_l), named(toll))                 \
  DEFINE_WITH_LOCALE(unsigned long, named(toul_l), named(toul))             \
  DEFINE_WITH_LOCALE(unsigned long long, named(toull_l), named(toull))

DEFINE_ALL(NAMED, false)
DEFINE_ALL(C23_NAMED, true)
weak_alias(NAMED(toll), NAMED(toq));
weak_alias(NAMED(toull), NAMED(touq));
