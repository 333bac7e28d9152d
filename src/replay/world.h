// The world that docs/reference/linux.md promises a program, as a job's arguments, variables and
// files.
#pragma once
#include "replay/sandbox/sandbox.h"
#include "store/invocation.h"

// What the run gives every one of its tests.
struct world {
  bool isolated, is_32_bit;
  bool has_hash_seeds;     // Rust's, which that library keeps the same in every run
  const char *preload;     // the variable that loads the library for random bytes and processors
  string_vector variables; // NAME=VALUE; a later one replaces an earlier one of its name
  byte_vector files;       // copies of the host's folders, encoded
  string_vector folders;   // where those copies go
  struct names names;
};

// `setup` is NULL for tests that belong to no run. Free the world in any case.
bool world_open(struct world *world, const struct run_setup *setup, bool isolated,
                struct error *error);
// Puts in the sandbox what jobs need beside their programs.
bool world_furnish(struct world *world, const struct sandbox *sandbox, struct error *error);
void world_free(struct world *world);

// Sets the job's arguments, environment, files and streams, which borrow from the other two.
void world_fill_job(struct world *world, const struct invocation *invocation, struct job *job);
