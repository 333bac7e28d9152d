// The wide printf family. Numbers are made by the narrow code, from a narrow copy of the format.
#include "engine.h"
#include "libc/stdio/printf/printer.h"
#include <limits.h>
#include <stdio_impl.h>
#include <stdlib.h>
#include <string.h>

enum { ASCII_END = 128 };

struct wide_printer {
  struct printer printer;
  const wchar_t *format;
  FILE *file; // NULL if the destination is a string
  wchar_t *next;
  size_t room;
  bool is_cut;
};

static void deliver(struct wide_printer *wide, wchar_t c) {
  if (wide->file) {
    wide->printer.failed |= fputwc(c, wide->file) == WEOF;
  } else if (wide->room) {
    *wide->next++ = c;
    wide->room--;
  } else {
    wide->printer.failed = wide->is_cut = true;
  }
}

static void put(struct printer *printer, wchar_t c) {
  if (!printer->failed)
    deliver((struct wide_printer *)printer, c);
  printer->failed |= (wint_t)c == WEOF;
  printer->length++;
}

static size_t widen(FILE *stream, const unsigned char *bytes, size_t length) {
  for (size_t i = 0; i != length; i++)
    deliver(stream->cookie, bytes[i]);
  return length;
}

static void print_literal(struct printer *printer, const char *text, size_t length) {
  const wchar_t *original = ((struct wide_printer *)printer)->format + (text - printer->format);
  for (size_t i = 0; i != length; i++)
    put(printer, original[i]);
}

static void print_field(struct printer *printer, const struct conversion *conversion,
                        const wchar_t *text, size_t length) {
  bool is_left = conversion->flags & FLAG('-');
  for (size_t i = length; !is_left && i < (size_t)conversion->width; i++)
    put(printer, L' ');
  for (size_t i = 0; i != length; i++)
    put(printer, text[i]);
  for (size_t i = length; is_left && i < (size_t)conversion->width; i++)
    put(printer, L' ');
}

// The precision counts characters.
static void print_multibyte(struct printer *printer, const struct conversion *conversion,
                            const char *text) {
  size_t limit = precision_limit(conversion), room = strnlen(text, limit);
  wchar_t *converted = __libc_malloc((room + 1) * sizeof *converted);
  const char *rest = text;
  size_t length = mbsrtowcs(converted, &rest, room, &(mbstate_t){0});
  if (length == (size_t)-1) {
    printer->failed = true;
  } else {
    note_string(printer, text, room, limit, 1);
    print_field(printer, conversion, converted, length);
  }
  __libc_free(converted);
}

static bool print_text(struct printer *printer, const struct conversion *conversion,
                       const struct argument *argument) {
  char letter = conversion->letter;
  bool is_wide = conversion->size >= LONG_ARGUMENT || letter == 'C' || letter == 'S';
  size_t limit = precision_limit(conversion);
  if (letter == 'c' || letter == 'C') {
    wchar_t c = (wchar_t)(is_wide ? argument->integer : btowc((unsigned char)argument->integer));
    print_field(printer, conversion, &c, 1);
  } else if (letter != 's' && letter != 'S') {
    return false;
  } else if (is_wide && argument->pointer) {
    size_t length = wcsnlen(argument->pointer, limit);
    note_string(printer, argument->pointer, length, limit, sizeof(wchar_t));
    print_field(printer, conversion, argument->pointer, length);
  } else {
    print_multibyte(printer, conversion, argument->pointer ? argument->pointer : null_text(limit));
  }
  return true;
}

static int print(struct wide_printer *wide, va_list arguments) {
  static const struct wide_printing printing = {print_literal, print_text};
  size_t length = wcslen(wide->format);
  char *narrow = __libc_malloc(length + 1);
  for (size_t i = 0; i <= length; i++)
    narrow[i] = (char)((unsigned)wide->format[i] < ASCII_END ? wide->format[i] : '?');
  note_string(&wide->printer, wide->format, length, SIZE_MAX, sizeof(wchar_t));
  FILE stream = {.fd = -1, .lbf = EOF, .lock = -1, .write = widen, .cookie = wide};
  stream.buf = stream.short_buffer;
  wide->printer.stream = &stream;
  wide->printer.format = narrow;
  wide->printer.wide = &printing;
  int result = __print(&wide->printer, arguments);
  __libc_free(narrow);
  return result;
}

int vfwprintf(FILE *restrict stream, const wchar_t *restrict format, va_list arguments) {
  if (fwide(stream, 1) < 0)
    return -1;
  return print(&(struct wide_printer){.format = format, .file = stream}, arguments);
}

// As in glibc, a result that does not fit is not ended.
int vswprintf(wchar_t *restrict text, size_t size, const wchar_t *restrict format,
              va_list arguments) {
  if (size == 0)
    return -1;
  struct sources sources;
  sources.count = 0;
  struct wide_printer wide = {{.sources = &sources}, format, .next = text, .room = size - 1};
  int length = print(&wide, arguments);
  bool is_ended = !wide.is_cut || size == 1;
  if (is_ended)
    *wide.next = L'\0';
  __check_sources(&sources, text, (wide.next - text + is_ended) * sizeof *text);
  return length;
}
