// Copies the executor's profile to the run folder, again and again while the run goes on.
#pragma once
#include "exec/exec.h"
#include "store/writer.h"

struct profile_writer {
  const struct program *program;
  struct exec *exec;
  struct run_writer *writer;
  struct map places;       // from a location to its number in the folder
  struct map calls;        // from a caller's number and a location, likewise
  struct map call_of_path; // from a call path, likewise
  VECTOR(struct costs) written;
  double due;
};

// Both write the sites that have changed. The second does so as often as takes a small share of the
// time.
void profile_write(struct profile_writer *profile);
void profile_write_if_due(struct profile_writer *profile);
void fork_tree_write(struct profile_writer *profile);
void profile_writer_free(struct profile_writer *profile);
// The number in the folder of a location's place.
uint32_t profile_place(struct profile_writer *profile, uint32_t location);
