// The copy of its program that a run keeps, so that a later run can try inputs on it.
#pragma once
#include "base/names.h"
#include "store/reader.h"
#include "store/sources/source_cache.h"
#include "store/writer.h"

struct program_copy {
  byte_vector bitcode; // as the front end gave it; empty if the run has no copy
  struct source_cache sources;
  struct run_setup setup; // only its directory and inputs, as they were when the copy was made
  struct names names;
};

// `sources` is as source_cache_put_file gives it.
void program_copy_write(struct run_writer *writer, const struct run_setup *setup,
                        const byte_vector *bitcode, const byte_vector *sources);
// The copy must be freed even after a failure.
bool program_copy_read(const struct stored_run *run, struct program_copy *copy,
                       struct error *error);
void program_copy_free(struct program_copy *copy);
