// The wide scanf family. A stream holds bytes, so the narrow code can read it.
#include "libc/stdio/scanf/scanf.h"
#include "unused.h"
#include <locale_impl.h>
#include <stdio_impl.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

int __musl_vfwscanf(FILE *stream, const wchar_t *format, va_list arguments);

// NULL if a character has no bytes.
static char *encode(const wchar_t *text, size_t *length) {
  *length = wcstombs(NULL, text, 0);
  char *bytes = *length == (size_t)-1 ? NULL : __libc_malloc(*length + 1);
  if (bytes)
    wcstombs(bytes, text, *length + 1);
  return bytes;
}

int vfwscanf(FILE *restrict stream, const wchar_t *restrict format, va_list arguments) {
  if (fwide(stream, 1) < 0)
    return EOF;
  locale_t locale = CURRENT_LOCALE;
  CURRENT_LOCALE = stream->locale;
  size_t length;
  char *narrow = encode(format, &length);
  // The narrow code's sets are of bytes.
  int result = !narrow || (length != wcslen(format) && strchr(narrow, '['))
                   ? __musl_vfwscanf(stream, format, arguments)
                   : __scan(stream, narrow, arguments, true);
  __libc_free(narrow);
  CURRENT_LOCALE = locale;
  return result;
}
weak_alias(vfwscanf, __isoc99_vfwscanf);

static size_t read_nothing(FILE *stream, UNUSED unsigned char *bytes, UNUSED size_t length) {
  stream->flags |= F_EOF;
  return 0;
}

// A wide string may hold any character, whatever the locale.
int vswscanf(const wchar_t *restrict text, const wchar_t *restrict format, va_list arguments) {
  locale_t locale = CURRENT_LOCALE;
  CURRENT_LOCALE = UTF8_LOCALE;
  size_t length;
  unsigned char *bytes = (unsigned char *)encode(text, &length);
  CURRENT_LOCALE = locale;
  if (!bytes)
    return EOF;
  FILE stream = {.rpos = bytes,
                 .rend = bytes + length,
                 .read_base = bytes,
                 .buf = bytes,
                 .buf_size = length,
                 .lock = -1,
                 .read = read_nothing,
                 .locale = UTF8_LOCALE};
  int result = vfwscanf(&stream, format, arguments);
  __libc_free(stream.backup_base);
  __libc_free(bytes);
  return result;
}
weak_alias(vswscanf, __isoc99_vswscanf);
