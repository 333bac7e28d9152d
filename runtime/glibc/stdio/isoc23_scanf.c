// The names that glibc 2.38's headers give the scanf families in C23 and with _GNU_SOURCE.
#include "glibc/fortify/fortify.h"
#include "libc/stdio/scanf/scanf.h"
#include <wchar.h>

#define READING_BINARY(call)    \
  __scanf_reads_binary = true;  \
  int result = call;            \
  __scanf_reads_binary = false; \
  return result

#define DEFINE_FOR(character, w)                                                                 \
  int __isoc23_vf##w##scanf(FILE *stream, const character *format, va_list arguments) {          \
    READING_BINARY(vf##w##scanf(stream, format, arguments));                                     \
  }                                                                                              \
  int __isoc23_vs##w##scanf(const character *text, const character *format, va_list arguments) { \
    READING_BINARY(vs##w##scanf(text, format, arguments));                                       \
  }                                                                                              \
  int __isoc23_v##w##scanf(const character *format, va_list arguments) {                         \
    return __isoc23_vf##w##scanf(stdin, format, arguments);                                      \
  }                                                                                              \
  int __isoc23_f##w##scanf(FILE *stream, const character *format, ...) {                         \
    FORWARD(__isoc23_vf##w##scanf, stream);                                                      \
  }                                                                                              \
  int __isoc23_s##w##scanf(const character *text, const character *format, ...) {                \
    FORWARD(__isoc23_vs##w##scanf, text);                                                        \
  }                                                                                              \
  int __isoc23_##w##scanf(const character *format, ...) { FORWARD(__isoc23_vf##w##scanf, stdin); }

DEFINE_FOR(char, )
DEFINE_FOR(wchar_t, w)
