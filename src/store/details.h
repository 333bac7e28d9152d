// The parts of a run folder that only profiles and reports need.
#pragma once
#include "store/reader.h"

struct source_record {
  const char *file, *directory;
  uint64_t hash; // of the contents at the end of the run, as source_hash gives it
};

// Records name each other by numbers that count from 1, and every such number is 0 or in range. A
// call's caller and a node's parent come before it. Strings belong to the run. While a run goes on,
// it has only places, calls, costs and progress.
struct run_details {
  VECTOR(struct stack_entry) places;
  VECTOR(struct call_record) calls;
  VECTOR(struct cost_record) costs;
  VECTOR(struct tree_record) tree;
  VECTOR(struct line_record) lines;
  VECTOR(struct branch_record) branches;
  VECTOR(struct source_record) sources;
  VECTOR(struct progress_record) progress;
};

// The details must be freed even after a failure.
bool run_details_read(const struct stored_run *run, struct run_details *details,
                      struct error *error);
void run_details_free(struct run_details *details);
