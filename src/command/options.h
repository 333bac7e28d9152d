// The command line's options: one table gives their parsing, their help and their suggestions.
#pragma once
#include "command/command.h"

// `arguments` are those after the command's name, and end with NULL. The settings borrow them, and
// must be freed even after a failure.
bool options_parse(enum command command, char **arguments, struct settings *settings,
                   struct error *error);
void settings_free(struct settings *settings);
// Whether the command line or its configuration has the option with this name, such as "--search".
bool options_given(const struct settings *settings, const char *name);
// Takes more arguments, as if they came after those that were parsed.
bool options_add(enum command command, char **arguments, struct settings *settings,
                 struct error *error);
// The modes that show before the program is loaded.
mode_set settings_modes(const struct settings *settings);
// The words after `tine run` that would go on with the same run. The caller frees the vector.
string_vector options_lasting(const struct settings *settings);

void options_print_help(struct terminal *terminal, enum command command);
