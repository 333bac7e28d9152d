// Formatting into a string. Only the bytes of the result are touched.
#include "engine.h"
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
  unsigned char no_buffer[1];
  FILE stream = {.fd = -1,
                 .lbf = EOF,
                 .lock = -1,
                 .buf = no_buffer,
                 .write = write_to_string,
                 .cookie = &destination};
  int length = vfprintf(&stream, format, arguments);
  if (size)
    *destination.next = '\0';
  return length;
}
