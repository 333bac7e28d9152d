// The environment and the host folders that a run's options give its program.
#pragma once
#include "command/command.h"

struct surroundings {
  string_vector variables; // NAME=VALUE, each name once
  host_folder_vector folders;
  bool has_symbolic_arguments;
  bool needs_world; // there are folders or --sym-* options, which the kernel must set up
  struct names names;
};

// Also checks the --sym-* options. Free the result in any case.
bool surroundings_read(const struct settings *settings, struct surroundings *surroundings,
                       struct error *error);
void surroundings_free(struct surroundings *surroundings);
