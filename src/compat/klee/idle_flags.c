// Each is listed by name, since one that takes a value may take the next word, and a guess would
// mistake that for the program.
#include "compat/klee/idle_flags.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

// Each name has a space on both sides.
static const struct {
  const char *reason, *switches, *with_value;
} groups[] = {
    {"Tine always has its own C library and model of Linux", " posix-runtime ",
     " libc runtime-build "},
    {"Tine runs only passes that erase no bug",
     " disable-inlining disable-internalize disable-verify verify-each strip-all"
     " strip-debug klee-call-optimisation ",
     " switch-type "},
    {"Tine calls nothing natively, and an undefined function ends its path",
     " warn-all-external-symbols ", " external-calls external-call-warnings "},
    {"Tine keeps to --max-time by itself", " watchdog ", " timer-interval "},
    {"Tine prefers printable input always", " readable-posix-inputs ", ""},
    {"Tine merges whatever reaches klee_close_merge within a budget, and keeps no log of it",
     " use-incomplete-merge debug-log-merge debug-log-incomplete-merge"
     " debug-log-state-merge ",
     ""},
    {"it tunes KLEE's search, and Tine's gives each state a turn of fixed length",
     " use-batching-search use-iterative-deepening-time-search use-call-paths max-memory-inhibit ",
     " batch-instructions batch-time max-static-fork-pct max-static-solve-pct"
     " max-static-cpfork-pct max-static-cpsolve-pct max-static-pct-check-delay"
     " uncovered-update-interval "},
    {"it tunes KLEE's solver chain",
     " use-forked-solver use-fast-cex-solver cex-cache-try-all cex-cache-superset"
     " use-construct-hash-stp use-construct-hash-z3 solver-optimize-divides ignore-stp-failures"
     " simplify-sym-indices equality-substitution rewrite-equalities const-array-opt"
     " use-constant-arrays use-visitor-hash single-object-resolution ",
     " metasmt-backend stp-sat-solver max-sym-array-size optimize-array array-value-ratio"
     " array-value-symb-ratio "},
    {"Tine's memory is laid out as it always is, with a stack of 8 MB",
     " kdalloc kdalloc-mark-as-unneeded return-null-on-zero-malloc ",
     " kdalloc-globals-size kdalloc-constants-size kdalloc-heap-size kdalloc-stack-size"
     " kdalloc-globals-start-address kdalloc-constants-start-address kdalloc-heap-start-address"
     " kdalloc-stack-start-address kdalloc-quarantine kdalloc-external-page-threshold"
     " max-stack-frames "},
    {"Tine does not write those files",
     " write-cov write-cvcs write-kqueries write-paths write-sym-paths write-test-info"
     " write-exec-tree compress-exec-tree output-module output-source"
     " log-timed-out-queries log-partial-queries-early compress-query-log smtlib-human-readable"
     " pc-width-as-arg pc-all-widths pc-prefix-width pc-multibyte-reads pc-all-const-widths ",
     " min-query-time-to-log smtlib-display-constants smtlib-abbreviation-mode"
     " exec-tree-batch-size "},
    {"Tine writes no formula for a test; --use-query-log=solver:smt2 keeps the solver's queries",
     " write-smt2s ", ""},
    {"run.stats gets a row each second, and run.istats is written at the end",
     " track-instruction-time ",
     " stats-write-interval stats-write-after-instructions stats-commit-after"
     " istats-write-interval istats-write-after-instructions "},
    {"the search goes on from each seed, whose inputs are matched by name and cut or padded",
     " always-output-seeds allow-seed-extension allow-seed-truncation named-seed-matching ",
     " seed-time "},
    {"it debugs KLEE itself",
     " debug-cex-cache-check-binding debug-validate-solver debug-assignment-validating-solver"
     " debug-dump-stp-queries debug-z3-validate-models debug-compress-instructions"
     " debug-check-for-implied-values debug-print-escaping-functions ",
     " debug-crosscheck-core-solver debug-z3-log-api-interaction debug-z3-dump-queries"
     " debug-z3-verbosity debug-print-instructions "},
    {"Tine cannot do that, so this run will differ from KLEE's", " libcxx ",
     " function-alias make-concrete-symbolic replay-path "},
};

const char *idle_flag_reason(const char *name, bool *takes_value) {
  char *spaced = xformat(" %s ", name);
  const char *reason = NULL;
  for (size_t i = 0; i < COUNT_OF(groups) && !reason && !strchr(name, ' '); i++) {
    *takes_value = strstr(groups[i].with_value, spaced) != NULL;
    if (*takes_value || strstr(groups[i].switches, spaced))
      reason = groups[i].reason;
  }
  free(spaced);
  return reason;
}
