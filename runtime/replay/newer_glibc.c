// What glibc 2.38 added, for replaying a program that names it on a system with an older one.
#include <ctype.h>
#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#if !__GLIBC_PREREQ(2, 38)
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the names are glibc's.
#define WEAK(type, name, ...) \
  type name(__VA_ARGS__);     \
  __attribute__((weak)) type name(__VA_ARGS__)

// A binary number is read from a copy that lacks its "0b".
#define INTEGER(type, name, character, is_blank)                                                \
  WEAK(type, __isoc23_##name, const character *text, character **end, int base) {               \
    const character *at = text;                                                                 \
    while (*at > 0 && is_blank(*at))                                                            \
      at++;                                                                                     \
    character sign = *at == '-' ? '-' : '+';                                                    \
    at += *at == sign;                                                                          \
    if ((base != 0 && base != 2) || at[0] != '0' || (at[1] | ' ') != 'b' || (at[2] | 1) != '1') \
      return name(text, end, base);                                                             \
    for (at += 2; at[0] == '0' && (at[1] | 1) == '1';)                                          \
      at++;                                                                                     \
    character copy[8 * sizeof(type) + 3] = {sign};                                              \
    for (size_t used = 1; (*at | 1) == '1'; at++)                                               \
      if (used < sizeof copy / sizeof *copy - 1)                                                \
        copy[used++] = *at;                                                                     \
    if (end)                                                                                    \
      *end = (character *)at;                                                                   \
    return name(copy, NULL, 2);                                                                 \
  }

#define WITH_LOCALE(type, name, character, is_blank)                                \
  INTEGER(type, name, character, is_blank)                                          \
  WEAK(type, __isoc23_##name##_l, const character *text, character **end, int base, \
       locale_t locale) {                                                           \
    (void)locale;                                                                   \
    return __isoc23_##name(text, end, base);                                        \
  }

// The engine marks a path on which these read a binary number as unpredictable.
#define SCANF(name, call, ...)                                                 \
  WEAK(int, __isoc23_v##name, __VA_ARGS__, va_list arguments) { return call; } \
  WEAK(int, __isoc23_##name, __VA_ARGS__, ...) {                               \
    va_list arguments;                                                         \
    va_start(arguments, format);                                               \
    int result = call;                                                         \
    va_end(arguments);                                                         \
    return result;                                                             \
  }

#define DEFINE_FOR(character, str, w, is_blank)                                    \
  WITH_LOCALE(long, str##tol, character, is_blank)                                 \
  WITH_LOCALE(long long, str##toll, character, is_blank)                           \
  WITH_LOCALE(unsigned long, str##toul, character, is_blank)                       \
  WITH_LOCALE(unsigned long long, str##toull, character, is_blank)                 \
  INTEGER(intmax_t, str##toimax, character, is_blank)                              \
  INTEGER(uintmax_t, str##toumax, character, is_blank)                             \
  SCANF(w##scanf, v##w##scanf(format, arguments), const character *format)         \
  SCANF(f##w##scanf, vf##w##scanf(stream, format, arguments), FILE *stream,        \
        const character *format)                                                   \
  SCANF(s##w##scanf, vs##w##scanf(text, format, arguments), const character *text, \
        const character *format)                                                   \
  WEAK(size_t, str##lcpy, character *to, const character *from, size_t size) {     \
    size_t length = str##len(from), kept = length < size ? length : size - 1;      \
    if (size)                                                                      \
      *(character *)mempcpy(to, from, kept * sizeof *to) = 0;                      \
    return length;                                                                 \
  }                                                                                \
  WEAK(size_t, str##lcat, character *to, const character *from, size_t size) {     \
    size_t used = str##nlen(to, size);                                             \
    return used + str##lcpy(to + used, from, size - used);                         \
  }                                                                                \
  FORTIFIED(str##lcpy, character)                                                  \
  FORTIFIED(str##lcat, character)

_Noreturn void __chk_fail(void);

#define FORTIFIED(name, character)                                                               \
  WEAK(size_t, __##name##_chk, character *to, const character *from, size_t size, size_t room) { \
    if (size > room)                                                                             \
      __chk_fail();                                                                              \
    return name(to, from, size);                                                                 \
  }

#pragma GCC diagnostic ignored "-Wformat-nonliteral"
DEFINE_FOR(char, str, , isspace)
DEFINE_FOR(wchar_t, wcs, w, iswspace)
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
#endif
