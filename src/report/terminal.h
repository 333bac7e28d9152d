// Text for a person. Whatever is printed is escaped, since much of it comes from the user's
// program.
#pragma once
#include <stdbool.h>
#include <stdio.h>

enum style {
  STYLE_PLAIN,
  STYLE_STRONG,
  STYLE_FAINT,
  STYLE_BAD,
  STYLE_CAUTION,
  STYLE_GOOD,
  STYLE_NOTE
};

struct terminal {
  FILE *stream;
  bool interactive; // a line can be redrawn
  bool colour;
  bool status_shown;
};

// Colour is used only on a terminal, and not if NO_COLOR is set.
struct terminal terminal_open(FILE *stream);
// Whether a write has failed because the reader of a pipe is gone.
bool terminal_is_abandoned(const struct terminal *terminal);

// Part of a line, and the rest of one. A newline in the text is shown as \n.
void terminal_print(struct terminal *terminal, enum style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void terminal_line(struct terminal *terminal, enum style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void terminal_end_line(struct terminal *terminal);
// Each line of a program's output, indented.
void terminal_block(struct terminal *terminal, const void *bytes, size_t count);
// "tine: error: ..." and the like.
void terminal_message(struct terminal *terminal, enum style style, const char *label,
                      const char *text);

// Draws a line of ASCII on an interactive terminal, which whatever is printed next replaces.
void terminal_status(struct terminal *terminal, const char *text);
