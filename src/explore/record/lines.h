// The executor's coverage of instructions, as lines and branches of the user's source.
#pragma once
#include "exec/exec.h"
#include "store/records.h"

struct source_coverage {
  VECTOR(struct line_record) lines;
  VECTOR(struct branch_record) branches;
  uint32_t *line_of; // for each instruction, its line's index plus 1, or 0
  uint64_t version;  // of the executor's coverage
};

// Brings the lines, and the totals of them, up to date.
void source_coverage_update(struct source_coverage *source, const struct program *program,
                            const struct coverage *coverage, struct run_totals *totals);
// The same, and then adds the branches, tests and times. Times are counted from `started`.
void source_coverage_finish(struct source_coverage *source, const struct program *program,
                            const struct coverage *coverage, double started,
                            struct run_totals *totals);
void source_coverage_free(struct source_coverage *source);
