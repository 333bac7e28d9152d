// musl's exact formatter of floating-point numbers, which is private to its vfprintf.c.
#include "libc/stdio/conversion.h"
#include "unused.h"

// Declared static, the rest of that file is dropped.
#define vfprintf musl_vfprintf
UNUSED static int vfprintf(FILE *restrict stream, const char *restrict format, va_list arguments);
#include <src/stdio/vfprintf.c> // NOLINT(bugprone-suspicious-include)

int __format_float(FILE *stream, const struct conversion *conversion, long double value) {
  return fmt_fp(stream, value, conversion->width, conversion->precision, (int)conversion->flags,
                conversion->letter);
}
