// Where tests run: bubblewrap with a read-only host, scratch folders, no network and no root. A
// generated input can make a program do anything that its code allows.
#pragma once
#include "base/names.h"
#include "base/system/coprocess.h"
#include "replay/sandbox/job.h"

#define SANDBOX_COUNTS "counts" // within the sandbox's folder

struct sandbox_options {
  bool isolated;
  const char *guests; // what it is for, in the plural; NULL for tests
  // Absolute paths that jobs must be able to fill, without reaching the host.
  string_vector scratch_folders;
  bool keeps_counts; // jobs share the folder SANDBOX_COUNTS, which outlasts them
  const atomic_int *stop;
};

struct sandbox {
  char *scratch;
  char *folder;          // programs put here can be run by their names
  const char *inside;    // that folder, as a job sees it
  char *counts;          // NULL, or SANDBOX_COUNTS as we see it
  string_vector command; // starts the runner
  struct names names;
  const atomic_int *stop;
};

typedef VECTOR(struct process_result) result_vector;

// Every job starts with the encoded `shared_files`, which this adds to. Fails, with advice, where
// isolation cannot be had. Close the sandbox in any case.
bool sandbox_open(struct sandbox *sandbox, const struct sandbox_options *options,
                  byte_vector *shared_files, struct error *error);
void sandbox_close(struct sandbox *sandbox);

// Each puts a file in the folder, where anyone may read and run it.
bool sandbox_put(const struct sandbox *sandbox, const char *name, const byte_vector *contents,
                 struct error *error);
bool sandbox_import(const struct sandbox *sandbox, const char *path, const char *name,
                    struct error *error);

// Runs `count` encoded jobs, and appends a result for each, which the caller frees even after a
// failure.
bool sandbox_run(const struct sandbox *sandbox, const byte_vector *jobs, size_t count,
                 result_vector *results, struct error *error);
// Runs one encoded job that has a debugger.
bool sandbox_interact(const struct sandbox *sandbox, const byte_vector *job, struct error *error);
// Starts a program to talk to, in place of any jobs. `words` are its path inside and its arguments.
bool sandbox_start(const struct sandbox *sandbox, const string_vector *words,
                   const string_vector *environment, struct coprocess *process,
                   struct error *error);
// Copies each .gcda file that jobs left among the counts to the same path within `folder`.
bool sandbox_export_counts(const struct sandbox *sandbox, const char *folder, struct error *error);
