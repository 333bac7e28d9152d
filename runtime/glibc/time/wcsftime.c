// wcsftime, by strftime. Items are ASCII, and any other character of the format stands for itself.
#include "unused.h"
#include <stdlib.h>
#include <time.h>
#include <wchar.h>

enum { ASCII_END = 128, PLACEHOLDER = ASCII_END };

size_t wcsftime(wchar_t *restrict to, size_t room, const wchar_t *restrict format,
                const struct tm *restrict date) {
  enum { MOST_ROOM = 1 << 20 };
  size_t count = wcslen(format) + 1;
  room = room < MOST_ROOM ? room : MOST_ROOM;
  unsigned char *narrow = __libc_malloc(count + room), *text = narrow + count;
  for (size_t i = 0; i < count; i++)
    narrow[i] = (unsigned)format[i] < ASCII_END ? format[i] : PLACEHOLDER;
  size_t length = strftime((char *)text, room, (char *)narrow, date);
  for (size_t i = 0; i < length; i++) {
    while (text[i] == PLACEHOLDER && *format && (unsigned)*format < ASCII_END)
      format++;
    to[i] = text[i] == PLACEHOLDER && *format ? *format++ : text[i];
  }
  if (room)
    to[length] = L'\0';
  __libc_free(narrow);
  return length;
}

size_t wcsftime_l(wchar_t *restrict to, size_t room, const wchar_t *restrict format,
                  const struct tm *restrict date, UNUSED locale_t locale) {
  return wcsftime(to, room, format, date);
}
weak_alias(wcsftime_l, __wcsftime_l);
