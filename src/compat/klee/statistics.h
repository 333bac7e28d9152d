// run.stats, for klee-stats, and run.istats, for KCachegrind. Both count lines of the user's code
// where KLEE counts LLVM's instructions, and leave out what Tine does not record.
#pragma once
#include "base/error.h"
#include "store/records.h"

#include <sqlite3.h>

// A zeroed one has written nothing yet.
struct klee_statistics {
  sqlite3 *connection;
  double row_seconds; // the run's time at the last row
};

bool klee_statistics_add_row(struct klee_statistics *statistics, const char *folder,
                             const struct run_totals *totals, struct error *error);
void klee_statistics_close(struct klee_statistics *statistics);

// The contents of run.istats, for the caller to free.
char *klee_line_statistics(const char *program, const struct run_result *result);
