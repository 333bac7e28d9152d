// strtod and its kin. Symbolic digits fork into their values, which costs far less than the
// solver's work on floating-point arithmetic would.
#include "engine.h"
#include "libc/characters.h"
#include <floatscan.h>
#include <shgetc.h>
#include <stdbool.h>
#include <stdlib.h>

enum precision { FLOAT, DOUBLE, LONG_DOUBLE };

static long double scan(const char *text, enum precision precision, size_t *length) {
  FILE stream;
  sh_fromstring(&stream, text);
  shlim(&stream, 0);
  long double value = __floatscan(&stream, precision, true);
  *length = shcnt(&stream);
  return value;
}

static size_t skip_digits(const char *text, size_t at, bool hexadecimal) {
  while (is_digit(text[at]) | (hexadecimal & in_range(to_lower(text[at]), 'a', 'f')))
    at++;
  return at;
}

// How many bytes the scanner may take for a number that starts with a digit or a point.
static size_t extent(const char *text) {
  bool hexadecimal = __tine_split(text[0] == '0' && to_lower(text[1]) == 'x');
  size_t at = skip_digits(text, hexadecimal ? 2 : 0, hexadecimal);
  if (__tine_split(text[at] == '.'))
    at = skip_digits(text, at + 1, hexadecimal);
  if (to_lower(text[at]) != (hexadecimal ? 'p' : 'e'))
    return at;
  at += 1 + __tine_split((text[at + 1] == '+') | (text[at + 1] == '-'));
  return skip_digits(text, at, false);
}

static long double scan_unsigned(const char *text, enum precision precision, size_t *length) {
  if (!(is_digit(*text) | (*text == '.'))) {
    *length = 0;
    bool may_be_word = (to_lower(*text) == 'i') | (to_lower(*text) == 'n');
    return may_be_word ? scan(text, precision, length) : 0;
  }
  size_t count = extent(text);
  char *copy = __libc_malloc(count + 1);
  for (size_t i = 0; i < count; i++)
    copy[i] = (char)__tine_split(to_lower(text[i]));
  copy[count] = '\0';
  long double value = scan(copy, precision, length);
  __libc_free(copy);
  return value;
}

static long double convert(const char *text, char **end, enum precision precision) {
  const char *at = text;
  while (is_space(*at))
    at++;
  bool negative = __tine_split(*at == '-');
  at += __tine_split(negative | (*at == '+'));
  size_t length;
  long double value = scan_unsigned(at, precision, &length);
  length = __tine_split(length);
  if (end)
    *end = (char *)(length ? at + length : text);
  return negative && length ? -value : value;
}

float strtof(const char *restrict text, char **restrict end) {
  return (float)convert(text, end, FLOAT);
}

double strtod(const char *restrict text, char **restrict end) {
  return (double)convert(text, end, DOUBLE);
}

long double strtold(const char *restrict text, char **restrict end) {
  return convert(text, end, LONG_DOUBLE);
}
