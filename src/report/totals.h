// How a run stands: its progress while it goes on, and its verdict at the end.
#pragma once
#include "report/terminal.h"
#include "store/gate/unmatched.h"

// Redraws the status line of a terminal. Elsewhere it prints a line every few seconds, and keeps
// the time of the last in `*printed_at`, which starts at 0.
void totals_print_progress(struct terminal *terminal, const struct run_totals *totals,
                           double *printed_at);

// The verdict, why the run is incomplete, and what it assumed. `known` of its findings are in the
// baseline.
void totals_print_summary(struct terminal *terminal, const struct run_result *result,
                          uint64_t known, const char *run_folder);

void totals_print_counters(struct terminal *terminal, const struct run_totals *totals);

// The ending of a regular noun that counts `count` things.
static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }
// Whether the run's target was reached; nothing if it had none.
void totals_print_target(struct terminal *terminal, const struct run_setup *setup,
                         const struct run_result *result, const char *run_folder);
// Which of the baseline's findings are fixed, and of which the run could not tell.
void totals_print_unmatched(struct terminal *terminal, const struct unmatched_findings *unmatched);
