// A run that another command watches, and reports in its own way.
#pragma once
#include "cli/command.h"

struct run_watcher {
  struct explore_observer observer; // the others get its context too
  // Returns the run folder to use, which must be empty and will be flat; or NULL.
  const char *(*claim_folder)(void *context, struct error *error);
  // `program` is NULL if the run was stopped while that was being loaded.
  void (*start)(void *context, const struct program *program);
  // The run folder is complete.
  enum exit_status (*finish)(void *context, const struct run_result *result, struct error *error);
};

enum exit_status run_watched(const struct settings *settings, const struct run_watcher *watcher,
                             struct terminal *messages, struct error *error);
