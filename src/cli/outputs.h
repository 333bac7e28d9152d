// The one rule for files that the user names as outputs: none may replace an input, a source or a
// run's own file.
#pragma once
#include "command/command.h"

// Checks every option that names an output, before the command starts.
bool outputs_check(enum command command, const struct settings *settings, struct error *error);
// For a file whose name the command works out from `option`.
bool output_check(const struct settings *settings, const char *option, const char *path,
                  struct error *error);

// The first line of a configuration that tine tune saves.
#define TUNE_SIGNATURE "# Written by tine tune.\n"
