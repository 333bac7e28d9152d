// A program that is replayed as it stands, and what it was linked with.
#pragma once
#include "cli/replay/sandbox.h"

#define NATIVE_PROGRAM "native" // its name in the sandbox

struct native {
  const char *path; // NULL if replay builds the program
  bool has_replay_library, has_sanitizer, has_gcov;
};

// The run's one input if that is a linked program, as `tine cc` makes; otherwise NULL.
const char *native_of_run(const struct run_setup *setup);
// Whether the file is for a linker: an object, an archive, a library or a program.
bool native_is_compiled(const char *path);
// Copies the program at `native->path` into the sandbox, and fills in the rest.
bool native_import(struct native *native, const struct sandbox *sandbox, struct error *error);
