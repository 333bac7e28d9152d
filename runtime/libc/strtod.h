// strtod and its kin. Symbolic digits fork into their values, which costs far less than the
// solver's work on floating-point arithmetic would.
//
// The including file defines `character` as the type, IS_BLANK as its test for spaces, and
// NAMED(tod) as the name of strtod.
#pragma once
#include "engine.h"
#include "libc/characters.h"
#include "libc/real_numbers.h"
#include "unused.h"
#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>

static size_t skip_digits(const character *text, size_t at, bool hexadecimal) {
  while (is_digit(text[at]) | (hexadecimal & in_range(to_lower(text[at]), 'a', 'f')))
    at++;
  return at;
}

// How many bytes the scanner may take for a number that starts with a digit or a point.
static size_t extent(const character *text) {
  bool hexadecimal = __tine_split(text[0] == '0' && to_lower(text[1]) == 'x');
  size_t at = skip_digits(text, hexadecimal ? 2 : 0, hexadecimal);
  if (__tine_split(text[at] == '.'))
    at = skip_digits(text, at + 1, hexadecimal);
  if (to_lower(text[at]) != (hexadecimal ? 'p' : 'e'))
    return at;
  at += 1 + __tine_split((text[at + 1] == '+') | (text[at + 1] == '-'));
  return skip_digits(text, at, false);
}

// How many characters match the word, if all do.
static size_t match(const character *text, const char *word) {
  size_t length = 0;
  for (; word[length]; length++)
    if (to_lower(text[length]) != word[length])
      return 0;
  return length;
}

// The length of "nan" and of the "(letters)" that may follow it.
static size_t nan_extent(const character *text) {
  size_t at = match(text, "nan(");
  while (at && (is_digit(text[at]) | is_letter(text[at]) | (text[at] == '_')))
    at++;
  return at && text[at] == ')' ? at + 1 : match(text, "nan");
}

static long double scan_unsigned(const character *text, enum precision precision, size_t *length) {
  size_t count;
  if (is_digit(*text) | (*text == '.')) {
    count = extent(text);
  } else if ((*length = match(text, "inf"))) {
    *length += match(text + *length, "inity");
    return __builtin_infl();
  } else if (!(count = nan_extent(text))) {
    return 0;
  }
  char *copy = __libc_malloc(count + 1);
  for (size_t i = 0; i < count; i++)
    copy[i] = (char)__tine_split(to_lower(text[i]));
  copy[count] = '\0';
  long double value = __read_real(copy, precision, length);
  __libc_free(copy);
  return value;
}

static long double convert(const character *text, character **end, enum precision precision) {
  const character *at = text;
  while (IS_BLANK(*at))
    at++;
  bool negative = __tine_split(*at == '-');
  at += __tine_split(negative | (*at == '+'));
  size_t length;
  long double value = scan_unsigned(at, precision, &length);
  length = __tine_split(length);
  if (end)
    *end = (character *)(length ? at + length : text);
  return negative && length ? -value : value;
}

#define DEFINE(type, name, precision)                                                    \
  type NAMED(name)(const character *restrict text, character **restrict end) {           \
    return (type)convert(text, end, precision);                                          \
  }                                                                                      \
  type NAMED(name##_l)(const character *text, character **end, UNUSED locale_t locale) { \
    return NAMED(name)(text, end);                                                       \
  }

DEFINE(float, tof, FLOAT)
DEFINE(double, tod, DOUBLE)
DEFINE(long double, told, LONG_DOUBLE)
