// Writing characters and strings, with the values that glibc returns.
#include "libc/stdio/messages.h"
#include <limits.h>
#include <string.h>

int putchar(int c) { return __overflow(stdout, c); }
weak_alias(putchar, putchar_unlocked);

int fputs(const char *restrict text, FILE *restrict stream) {
  size_t length = length_to_write(stream, text, SIZE_MAX);
  if (is_wide(stream))
    return EOF;
  if (!__tine_is_symbolic(length) && length == 0) {
    stream->mode = -1;
    return 1;
  }
  return __fwritex((const unsigned char *)text, length, stream) == length ? 1 : EOF;
}
weak_alias(fputs, fputs_unlocked);

int puts(const char *text) {
  size_t length = strlen(text);
  if (is_wide(stdout) || __fwritex((const unsigned char *)text, length, stdout) != length ||
      putchar('\n') == EOF)
    return EOF;
  return length < INT_MAX ? (int)length + 1 : INT_MAX;
}
