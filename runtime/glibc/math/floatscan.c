// musl's scanner of floating-point numbers, with glibc's errno and its payloads of NaN.
#include "libc/real_numbers.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// These must not set errno, and neither does finding no number.
#define scalbn __musl_scalbn
#define scalbnl __musl_scalbnl
#define fmodl __musl_fmodl
#undef EINVAL
#define EINVAL errno
#include <src/internal/floatscan.c> // NOLINT(bugprone-suspicious-include)

static long double scan(const char *text, enum precision precision, size_t *length) {
  FILE stream;
  sh_fromstring(&stream, text);
  shlim(&stream, 0);
  long double value = __floatscan(&stream, precision, 1);
  *length = shcnt(&stream);
  return value;
}

// A number between the brackets fills the low bits.
static long double read_nan(const char *text, enum precision precision) {
  static const int digits[] = {FLT_MANT_DIG, DBL_MANT_DIG, LDBL_MANT_DIG};
  const char *bracket = strchr(text, '(');
  char *end;
  union {
    long double value;
    uint64_t mantissa;
  } nan = {NAN};
  uint64_t payload = bracket ? strtoull(bracket + 1, &end, 0) : 0;
  if (bracket && *end == ')')
    nan.mantissa |= payload << (LDBL_MANT_DIG - digits[precision]);
  return nan.value;
}

long double __read_real(const char *text, enum precision precision, size_t *length) {
  if (*text == 'n') {
    *length = strlen(text);
    return read_nan(text, precision);
  }
  static const long double least[] = {FLT_MIN, DBL_MIN, LDBL_MIN};
  static const long double greatest[] = {FLT_MAX, DBL_MAX, LDBL_MAX};
  long double value = scan(text, precision, length);
  // A subnormal result is out of range unless it is exact.
  if (value > greatest[precision] ||
      (value < least[precision] && precision != LONG_DOUBLE &&
       (precision == FLOAT ? (float)value : (double)value) != scan(text, LONG_DOUBLE, length)))
    errno = ERANGE;
  return value;
}
