// A run, for the commands that are one in another guise.
#pragma once
#include "command/command.h"

// For a command that reports in its own way.
struct run_watcher {
  struct explore_observer observer; // the others get its context too
  // Returns the run folder to use, which must be empty and will be flat; or NULL.
  const char *(*claim_folder)(void *context, struct error *error);
  // `program` is NULL if the run was stopped while that was being loaded.
  void (*start)(void *context, const struct program *program);
  // The run folder is complete.
  enum exit_status (*finish)(void *context, const struct run_result *result, struct error *error);
};

// What a run goes on from. With neither of the first two, it is a split.
struct resumption {
  struct stored_run *resumed;
  struct stored_run *split, **shards; // to merge; a missing shard is NULL
  char *home;   // where the command was given, if it is not where the run was started
  char *folder; // receives the run's, for the caller to free
};

// `watcher` and `resumption` may be NULL.
enum exit_status run_session(const struct settings *settings, const struct run_watcher *watcher,
                             struct resumption *resumption, struct terminal *messages,
                             struct error *error);
