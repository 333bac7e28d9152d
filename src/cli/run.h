// A run that another command watches, and reports in its own way.
#pragma once
#include "cli/command.h"

struct run_watcher {
  struct explore_observer observer; // the others get its context too
  // The program is loaded, or NULL if the run was stopped first. Returns the run folder to use,
  // which will be flat, or NULL on failure.
  const char *(*start)(void *context, const struct program *program, struct error *error);
  // The run folder is complete.
  enum exit_status (*finish)(void *context, const struct run_result *result, struct error *error);
};

enum exit_status run_watched(const struct settings *settings, const struct run_watcher *watcher,
                             struct terminal *messages, struct error *error);
