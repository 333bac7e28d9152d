// An input's bytes as the values that a C programmer would write.
#pragma once
#include "store/records.h"

// By the input's layout or, without one that fits, by a guess from its size and contents. An array
// is cut short after `max_items` values. The caller frees the text.
char *values_format(const struct input_record *input, size_t max_items);

// The bytes as a C string literal.
char *values_quote(struct bytes bytes, size_t max_items);

// The word as it would be typed to a shell.
char *values_shell_word(const char *word);
// The same in single quotes, whatever a terminal would make of it.
char *values_shell_quotes(const char *word);
// The same in the shell's $'...', which has only printable ASCII.
char *values_shell_escapes(const char *word);
// The same for a path, which must not pass for an option either.
char *values_shell_path(const char *path);
