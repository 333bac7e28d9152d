// The fortified functions that print, read or convert wide characters.
#include "glibc/fortify/fortify.h"
#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

int __vfwprintf_chk(FILE *stream, UNUSED int flag, const wchar_t *format, va_list arguments) {
  return vfwprintf(stream, format, arguments);
}

int __vwprintf_chk(UNUSED int flag, const wchar_t *format, va_list arguments) {
  return vfwprintf(stdout, format, arguments);
}

int __vswprintf_chk(wchar_t *text, size_t size, UNUSED int flag, size_t room, const wchar_t *format,
                    va_list arguments) {
  require_room(size, room);
  return vswprintf(text, size, format, arguments);
}

int __wprintf_chk(int flag, const wchar_t *format, ...) { FORWARD(__vwprintf_chk, flag); }

int __fwprintf_chk(FILE *stream, int flag, const wchar_t *format, ...) {
  FORWARD(__vfwprintf_chk, stream, flag);
}

int __swprintf_chk(wchar_t *text, size_t size, int flag, size_t room, const wchar_t *format, ...) {
  FORWARD(__vswprintf_chk, text, size, flag, room);
}

wchar_t *__fgetws_chk(wchar_t *line, size_t room, int limit, FILE *stream) {
  wchar_t *result = fgetws(line, limit, stream);
  if (result && (size_t)limit > room)
    require_room(wcslen(line) + 1, room);
  return result;
}
weak_alias(__fgetws_chk, __fgetws_unlocked_chk);

size_t __mbsnrtowcs_chk(wchar_t *to, const char **from, size_t limit, size_t count,
                        mbstate_t *state, size_t room) {
  require_room(count, room);
  return mbsnrtowcs(to, from, limit, count, state);
}

size_t __wcsnrtombs_chk(char *to, const wchar_t **from, size_t limit, size_t count,
                        mbstate_t *state, size_t room) {
  require_room(count, room);
  return wcsnrtombs(to, from, limit, count, state);
}
