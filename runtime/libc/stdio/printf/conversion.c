// Reads a printf conversion, with glibc's extensions.
#include "libc/stdio/printf/conversion.h"
#include "libc/characters.h"
#include <errno.h>
#include <limits.h>

// -1 if the number is not an int.
static int read_number(const char **format) {
  long long number = 0;
  for (; is_digit(**format); ++*format)
    if (number <= INT_MAX)
      number = number * 10 + (**format - '0');
  return number <= INT_MAX ? (int)number : -1;
}

// Reads "N$" if it is there.
static int read_source(const char **format) {
  const char *after = *format;
  int number = read_number(&after);
  if (number <= 0 || *after != '$')
    return FROM_NEXT_ARGUMENT;
  *format = after + 1;
  return number;
}

static int read_amount(const char **format, int *source) {
  if (**format != '*')
    return read_number(format);
  ++*format;
  *source = read_source(format);
  return 0;
}

static int is_flag(char c) {
  return c == '-' || c == '0' || c == '+' || c == ' ' || c == '#' || c == '\'';
}

static enum argument_type read_size(const char **format) {
  char first = *(*format)++;
  switch (first) {
  case 'h':
  case 'l':
    if (**format != first)
      return first == 'h' ? SHORT_ARGUMENT : LONG_ARGUMENT;
    ++*format;
    return first == 'h' ? CHAR_ARGUMENT : LONG_LONG_ARGUMENT;
  case 'j': return sizeof(intmax_t) == sizeof(long) ? LONG_ARGUMENT : LONG_LONG_ARGUMENT;
  case 'L':
  case 'q': return LONG_LONG_ARGUMENT;
  case 'z':
  case 'Z':
  case 't': return LONG_ARGUMENT;
  default: --*format; return INT_ARGUMENT;
  }
}

static enum argument_type type_of(char letter, enum argument_type size) {
  switch (letter) {
  case 'd':
  case 'i':
  case 'u':
  case 'o':
  case 'x':
  case 'X':
  case 'b':
  case 'B': return size;
  case 'c':
  case 'C': return INT_ARGUMENT;
  case 's':
  case 'S':
  case 'p':
  case 'n': return POINTER_ARGUMENT;
  case 'a':
  case 'A':
  case 'e':
  case 'E':
  case 'f':
  case 'F':
  case 'g':
  case 'G': return size == LONG_LONG_ARGUMENT ? LONG_DOUBLE_ARGUMENT : DOUBLE_ARGUMENT;
  default: return NO_ARGUMENT;
  }
}

const char *__parse_conversion(const char *format, struct conversion *conversion) {
  *conversion = (struct conversion){
      .precision = -1, .width_source = FROM_FORMAT, .precision_source = FROM_FORMAT};
  // Most conversions start with a letter, and skip all of this.
  if (!is_letter(*format) || *format == 'I') {
    conversion->value_source = read_source(&format);
    for (; is_flag(*format) || *format == 'I'; format++)
      conversion->flags |= *format == 'I' ? 0 : FLAG(*format); // I asks for the locale's digits
    conversion->width = read_amount(&format, &conversion->width_source);
    int has_precision = *format == '.';
    if (has_precision) {
      format++;
      conversion->precision = read_amount(&format, &conversion->precision_source);
    }
    if (conversion->width < 0 || (has_precision && conversion->precision < 0)) {
      errno = EOVERFLOW;
      return NULL;
    }
  }
  conversion->size = read_size(&format);
  conversion->letter = *format;
  conversion->type = type_of(conversion->letter, conversion->size);
  if (conversion->letter == '\0') {
    errno = EINVAL;
    return NULL;
  }
  return format + 1;
}
