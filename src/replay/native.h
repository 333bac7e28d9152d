// A program that is replayed as it stands, and what it was linked with.
#pragma once
#include "base/system/folder_move.h"
#include "replay/sandbox/sandbox.h"

#define NATIVE_PROGRAM "native" // its name in the sandbox

struct native {
  const char *path; // NULL if replay builds the program
  bool has_replay_library, has_sanitizer, has_libfuzzer, has_gcov;
  bool has_libraries;    // shared ones, which are beside it in the sandbox
  bool is_machine_code;  // the run's program has no bitcode, so no other build can be made
  bool has_machine_code; // some of it has none, and so gains no sanitizer in a build
  struct folder_move moved;
};

// The linked program that is the run's one input, shared libraries apart; otherwise NULL.
const char *native_of_run(const struct run_setup *setup);
// Whether the file is a program or a shared library with no bitcode.
bool native_is_machine_code(const char *path);
// Whether it holds the replay library, and has lost the names of that library's functions.
bool native_is_stripped_harness(const char *path);
// Whether the file is for a linker: an object, an archive, a library or a program.
bool native_is_compiled(const char *path);
// Whether such a file was compiled for a sanitizer or for libFuzzer.
bool native_is_sanitized(const char *path);
// Copies into the sandbox the program at `native->path`, if any, its own shared libraries and those
// among the run's inputs, and fills in the rest. `setup` may be NULL.
bool native_import(struct native *native, const struct run_setup *setup,
                   const struct sandbox *sandbox, struct error *error);
// Copies the libraries that --native-lib named, and those that they need.
bool native_import_libraries(struct native *native, const string_vector *paths,
                             const struct sandbox *sandbox, struct error *error);
// The name of a library's copy, for the caller to free.
char *native_library_name(const char *path);
