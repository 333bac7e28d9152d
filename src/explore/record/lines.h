// The executor's coverage of instructions, as lines and branches of the user's source. These
// are listed from the whole program, of which the executor's may be a part.
#pragma once
#include "exec/exec.h"
#include "store/records.h"

struct source_coverage {
  VECTOR(struct line_record) lines;
  VECTOR(struct branch_record) branches;
  // For each instruction of the whole program: its line's index plus 1, and its number in the
  // executor's. Either may be 0.
  uint32_t *line_of, *own;
  size_t matched;   // the executor's functions that are in `own`
  uint64_t version; // of the executor's coverage
};

// Brings the lines, and the totals of them, up to date.
void source_coverage_update(struct source_coverage *source, struct program *program,
                            const struct coverage *coverage, struct run_totals *totals);
// The same, and then adds the branches, tests and times. Times are counted from `started`.
void source_coverage_finish(struct source_coverage *source, struct program *explored,
                            const struct coverage *coverage, double started,
                            struct run_totals *totals);
void source_coverage_free(struct source_coverage *source);
