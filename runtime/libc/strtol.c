// strtol and its kin, with one fork for each digit. errno is left alone when there are no digits.
#include "engine.h"
#include "libc/characters.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

// No number of SAFE_DIGITS digits overflows, in any base.
enum { LARGEST_BASE = 36, SAFE_DIGITS = 12 };

struct number {
  unsigned long long magnitude;
  bool negative, too_large;
};

static unsigned digit_value(int c) {
  return is_digit(c) ? c - '0' : is_letter(c) ? (c | ('a' - 'A')) - 'a' + 10 : LARGEST_BASE;
}

// Skips a "0x" that the base allows, and settles a base of 0.
static const char *skip_prefix(const char *text, unsigned *base) {
  if ((*base == 0 || *base == 16) && text[0] == '0') {
    if (to_lower(text[1]) == 'x' && digit_value(text[2]) < 16) {
      *base = 16;
      return text + 2;
    }
    if (*base == 0)
      *base = 8;
  }
  if (*base == 0)
    *base = 10;
  return text;
}

static struct number scan(const char *text, char **end, unsigned base) {
  struct number number = {0};
  if (base == 1 || base > LARGEST_BASE) {
    errno = EINVAL;
    return number;
  }
  const char *at = text;
  while (is_space(*at))
    at++;
  // A choice of sign, address or base is a fork, since a symbolic one would burden every digit.
  number.negative = __tine_split(*at == '-');
  at += __tine_split(number.negative | (*at == '+'));
  const char *digits = at = skip_prefix(at, &base);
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
    *end = (char *)(at == digits ? text : at);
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

long strtol(const char *restrict text, char **restrict end, int base) {
  return (long)to_signed(scan(text, end, base), LONG_MAX);
}

long long strtoll(const char *restrict text, char **restrict end, int base) {
  return to_signed(scan(text, end, base), LLONG_MAX);
}

unsigned long strtoul(const char *restrict text, char **restrict end, int base) {
  return clamp(scan(text, end, base), ULONG_MAX, ULONG_MAX);
}

unsigned long long strtoull(const char *restrict text, char **restrict end, int base) {
  return clamp(scan(text, end, base), ULLONG_MAX, ULLONG_MAX);
}

intmax_t strtoimax(const char *restrict text, char **restrict end, int base) {
  return strtoll(text, end, base);
}

uintmax_t strtoumax(const char *restrict text, char **restrict end, int base) {
  return strtoull(text, end, base);
}

// glibc defines these by strtol, which settles what they give on overflow.
int atoi(const char *text) { return (int)strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtoll(text, NULL, 10); }
