// Text that came from a user's files or program, and so may hold any bytes.
#pragma once
#include "base/vector.h"

#include <stdbool.h>

// Both keep a NUL after the text that is not counted.
void text_append(byte_vector *text, const void *bytes, size_t count);
void text_append_format(byte_vector *text, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Hands the text over as a string for the caller to free, and leaves the vector empty.
char *text_take(byte_vector *text);

// Valid UTF-8 that a terminal shows rather than obeys: control characters, marks that reorder a
// line and invalid bytes become \n, \t, \r or \xNN. The caller frees it.
char *text_escape(const void *bytes, size_t count);

// "a" or "an", whichever goes before the number when it is read aloud.
const char *text_article(uint64_t number);

bool text_starts_with(const char *text, const char *prefix);
// Reads decimal digits and moves past them. False if there are none, or too many for 64 bits.
bool text_read_number(const char **text, uint64_t *number);

// The length of the UTF-8 byte-order mark that the bytes start with, or 0.
size_t text_mark_length(const uint8_t *bytes, size_t count);
