// Formatting into a string. Only the bytes of the result are touched.
#include "engine.h"
#include "libc/stdio/printf/printer.h"
#include <stdio_impl.h>

struct destination {
  char *next;
  size_t room;
};

static size_t write_to_string(FILE *stream, const unsigned char *bytes, size_t length) {
  struct destination *destination = stream->cookie;
  size_t kept = __tine_split(length < destination->room ? length : destination->room);
  if (kept) {
    __tine_copy(destination->next, bytes, kept);
    destination->next += kept;
    destination->room -= kept;
  }
  return length;
}

int vsnprintf(char *restrict text, size_t size, const char *restrict format, va_list arguments) {
  struct destination destination = {text, size ? size - 1 : 0};
  FILE stream = {.fd = -1,
                 .lbf = EOF,
                 .lock = -1,
                 .buf = stream.short_buffer,
                 .write = write_to_string,
                 .cookie = &destination};
  struct sources sources;
  sources.count = 0;
  int length = __print(&(struct printer){&stream, format, .sources = &sources}, arguments);
  if (size)
    *destination.next = '\0';
  __check_sources(&sources, text, size - destination.room);
  return length;
}
