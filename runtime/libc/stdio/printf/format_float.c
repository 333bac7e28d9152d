// Floating-point conversions. Decimal ones are made by musl's exact formatter, which is private to
// its vfprintf.c.
#include "engine.h"
#include "libc/stdio/printf/conversion.h"
#include "unused.h"

// Declared static, the rest of that file is dropped.
#define vfprintf musl_vfprintf
UNUSED static int vfprintf(FILE *restrict stream, const char *restrict format, va_list arguments);
#include <src/stdio/vfprintf.c> // NOLINT(bugprone-suspicious-include)

enum { SIGN_BIT = 0x8000, BIAS = 16383 };

union extended {
  long double value;
  struct {
    uint64_t mantissa;
    uint16_t sign_and_exponent;
  };
};

// `digits` has one hexadecimal digit before the point, and `places` after it.
struct hexadecimal {
  uint64_t digits;
  int places, exponent;
};

// As glibc shows them: a long double starts with its first four bits, and a double with one.
static struct hexadecimal to_hexadecimal(union extended number, enum argument_type type) {
  int exponent = number.sign_and_exponent & ~SIGN_BIT;
  if (number.mantissa == 0)
    return (struct hexadecimal){0};
  if (type == LONG_DOUBLE_ARGUMENT)
    return (struct hexadecimal){number.mantissa, 15, (exponent ? exponent : 1) - BIAS - 3};
  int shown = MAX(exponent - BIAS, DBL_MIN_EXP - 1);
  return (struct hexadecimal){number.mantissa >> (11 + shown - (exponent - BIAS)), 13, shown};
}

static void shorten(struct hexadecimal *number, int precision) {
  for (; precision < 0 && number->places && number->digits % 16 == 0; number->places--)
    number->digits /= 16;
  if (precision < 0 || precision >= number->places)
    return;
  uint64_t unit = 1ULL << 4 * (number->places - precision);
  uint64_t dropped = number->digits % unit;
  number->digits /= unit;
  number->digits += dropped + number->digits % 2 > unit / 2;
  number->places = precision;
  if (number->digits >> 4 * precision == 16) {
    number->digits /= 16;
    number->exponent += 4;
  }
}

static int format_hexadecimal(FILE *stream, const struct conversion *conversion,
                              union extended value) {
  struct hexadecimal number = to_hexadecimal(value, conversion->type);
  shorten(&number, conversion->precision);
  int flags = (int)conversion->flags, lower = conversion->letter & ('a' - 'A');
  char prefix[sizeof "-0x"], digits[sizeof "f.fffffffffffffff"], suffix[sizeof "p-16385"];
  const char *sign = value.sign_and_exponent & SIGN_BIT ? "-"
                     : flags & FLAG('+')                ? "+"
                     : flags & FLAG(' ')                ? " "
                                                        : "";
  int prefix_length = sprintf(prefix, "%s0%c", sign, 'X' | lower);
  int suffix_length = sprintf(suffix, "%c%+d", 'P' | lower, number.exponent);
  int zeros = MAX(conversion->precision - number.places, 0), count = 0;
  for (int place = number.places; place >= 0; place--) {
    digits[count++] = (char)(xdigits[number.digits >> 4 * place & 15] | lower);
    if (count == 1 && (place || zeros || (flags & FLAG('#'))))
      digits[count++] = '.';
  }
  int length = prefix_length + count + suffix_length;
  if (__builtin_add_overflow(length, zeros, &length))
    return -1;
  pad(stream, ' ', conversion->width, length, flags);
  out(stream, prefix, prefix_length);
  pad(stream, '0', conversion->width, length, flags ^ (int)FLAG('0'));
  out(stream, digits, count);
  pad(stream, '0', zeros, 0, 0);
  out(stream, suffix, suffix_length);
  pad(stream, ' ', conversion->width, length, flags ^ (int)FLAG('-'));
  return MAX(length, conversion->width);
}

int __format_float(FILE *stream, const struct conversion *conversion, long double value) {
  // Every digit of a symbolic number would take many queries in floating point.
  union extended number = {value};
  const char *why = "a floating-point number was formatted";
  number.mantissa = __tine_settle(number.mantissa, why);
  number.sign_and_exponent = __tine_settle(number.sign_and_exponent, why);
  if ((conversion->letter | ('a' - 'A')) == 'a' && isfinite(number.value))
    return format_hexadecimal(stream, conversion, number);
  return fmt_fp(stream, number.value, conversion->width, conversion->precision,
                (int)conversion->flags, conversion->letter);
}
