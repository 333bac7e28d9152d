// One call of a function of the printf family.
#pragma once
#include "libc/stdio/printf/conversion.h"
#include <stdarg.h>
#include <stdbool.h>
#include <wchar.h>

struct argument {
  long long integer; // or a double's bits
  void *pointer;
  long double real;
};

// The ranges that a call reads, kept until it is known how much of its destination it writes.
struct sources {
  struct source {
    const void *start;
    size_t length;
  } *at, first[8];
  size_t count;
};

struct printer;

// What the wide functions do their own way. All else is ASCII, which their stream widens.
struct wide_printing {
  // `text` is part of the printer's format, which has a byte for each wide character.
  void (*print_literal)(struct printer *printer, const char *text, size_t length);
  // False if the conversion is not of a string or a character.
  bool (*print_text)(struct printer *printer, const struct conversion *conversion,
                     const struct argument *argument);
};

struct printer {
  FILE *stream;
  const char *format;
  va_list first, next;
  unsigned long long length;
  bool failed;
  struct sources *sources;          // NULL unless the destination is a string
  const struct wide_printing *wide; // NULL for the narrow functions
};

// Prints the format, and returns what printf would.
int __print(struct printer *printer, va_list arguments);

// These add to the printer's output. Optional bytes need a stream that takes so many.
void __print_text(struct printer *printer, const char *bytes, size_t length);
void __print_repeated(struct printer *printer, char byte, size_t count);
void __print_optional(struct printer *printer, char byte, bool present);
bool __takes_optional(FILE *stream, size_t count);

void __print_float(struct printer *printer, const struct conversion *conversion,
                   const struct argument *argument);

void __note_source(struct sources *sources, const void *start, size_t length);
// Reports any source that overlaps the bytes that were written, and frees the list.
void __check_sources(struct sources *sources, const void *written, size_t length);

// Notes a string of which `count` items were printed, at most `limit`. Its NUL was read if it
// fitted.
static inline void note_string(struct printer *printer, const void *text, size_t count,
                               size_t limit, size_t item_size) {
  if (printer->sources)
    __note_source(printer->sources, text, (count + (count < limit)) * item_size);
}

static inline size_t precision_limit(const struct conversion *conversion) {
  return conversion->precision < 0 ? SIZE_MAX : (size_t)conversion->precision;
}

// What glibc prints for a null string.
static inline const char *null_text(size_t limit) {
  return limit >= sizeof "(null)" - 1 ? "(null)" : "";
}
