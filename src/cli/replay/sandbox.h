// Where tests run: bubblewrap with a read-only host, a scratch folder, no network and no root. A
// generated input can make a program do anything that its code allows.
#pragma once
#include "cli/replay/job.h"

// The sandbox's folder, as a job sees it from its own working directory.
#define SANDBOX_FROM_JOB "../.."

struct sandbox {
  char *scratch;
  char *folder; // programs put here can be run by their names
  bool isolated;
  const atomic_int *stop;
};

typedef VECTOR(struct process_result) result_vector;

// Fails, with advice, where `isolated` cannot be had. Close the sandbox in any case.
bool sandbox_open(struct sandbox *sandbox, bool isolated, const atomic_int *stop,
                  struct error *error);
void sandbox_close(struct sandbox *sandbox);

// Copies a file into the folder, where anyone may read and run it.
bool sandbox_import(const struct sandbox *sandbox, const char *path, const char *name,
                    struct error *error);

// Runs `count` encoded jobs, and appends a result for each, which the caller frees even after a
// failure.
bool sandbox_run(const struct sandbox *sandbox, const byte_vector *jobs, size_t count,
                 result_vector *results, struct error *error);
// Runs one encoded job that is interactive.
bool sandbox_interact(const struct sandbox *sandbox, const byte_vector *job, struct error *error);
