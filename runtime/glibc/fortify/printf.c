// The fortified printf family. Their `flag` asks for checks of the format, which are not made.
#include "glibc/fortify/fortify.h"
#include <stdarg.h>
#include <stdio.h>

int __vfprintf_chk(FILE *stream, UNUSED int flag, const char *format, va_list arguments) {
  return vfprintf(stream, format, arguments);
}

int __vprintf_chk(UNUSED int flag, const char *format, va_list arguments) {
  return vfprintf(stdout, format, arguments);
}

int __vdprintf_chk(int descriptor, UNUSED int flag, const char *format, va_list arguments) {
  return vdprintf(descriptor, format, arguments);
}

int __vasprintf_chk(char **text, UNUSED int flag, const char *format, va_list arguments) {
  return vasprintf(text, format, arguments);
}

int __vsnprintf_chk(char *text, size_t size, UNUSED int flag, size_t room, const char *format,
                    va_list arguments) {
  require_room(size, room);
  return vsnprintf(text, size, format, arguments);
}

int __vsprintf_chk(char *text, UNUSED int flag, size_t room, const char *format,
                   va_list arguments) {
  int length = vsnprintf(text, room, format, arguments);
  require_room((size_t)length + 1, room);
  return length;
}

int __printf_chk(int flag, const char *format, ...) { FORWARD(__vprintf_chk, flag); }

int __fprintf_chk(FILE *stream, int flag, const char *format, ...) {
  FORWARD(__vfprintf_chk, stream, flag);
}

int __dprintf_chk(int descriptor, int flag, const char *format, ...) {
  FORWARD(__vdprintf_chk, descriptor, flag);
}

int __asprintf_chk(char **text, int flag, const char *format, ...) {
  FORWARD(__vasprintf_chk, text, flag);
}

int __snprintf_chk(char *text, size_t size, int flag, size_t room, const char *format, ...) {
  FORWARD(__vsnprintf_chk, text, size, flag, room);
}

int __sprintf_chk(char *text, int flag, size_t room, const char *format, ...) {
  FORWARD(__vsprintf_chk, text, flag, room);
}
