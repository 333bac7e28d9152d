// A study's measurements: a cell for each repeat of each point of a grid.
#pragma once
#include "base/vector.h"
#include "report/statistics.h"

// X(NAME, column in the CSV and key in the journal, title, decimals)
#define FIGURES(X)                                             \
  X(LINES, "line_coverage", "Line coverage, %", 2)             \
  X(BRANCHES, "branch_coverage", "Branch coverage, %", 2)      \
  X(SECONDS, "seconds", "Time, seconds", 3)                    \
  X(QUERIES, "queries", "Queries", 0)                          \
  X(BACKEND_QUERIES, "backend_queries", "Back-end queries", 0) \
  X(INSTRUCTIONS, "instructions", "Instructions", 0)           \
  X(PATHS, "paths", "Paths", 0)                                \
  X(TESTS, "tests", "Tests", 0)                                \
  X(FINDINGS, "findings", "Findings", 0)                       \
  X(OWN_LINES, "lines_reached", "Lines that Tine reached", 0)  \
  X(CONTRADICTED, "contradicted", "Tests that replay contradicted", 0)

enum figure {
#define X(NAME, name, title, decimals) FIGURE_##NAME,
  FIGURES(X)
#undef X
      FIGURE_COUNT
};

struct figure_description {
  const char *name, *title;
  int decimals;
};

extern const struct figure_description figure_descriptions[FIGURE_COUNT];

static inline bool figure_is_coverage(enum figure figure) { return figure <= FIGURE_BRANCHES; }

struct measurement {
  enum { MEASUREMENT_PENDING, MEASUREMENT_FAILED, MEASUREMENT_DONE } state;
  bool complete;                // the run explored every path
  double figures[FIGURE_COUNT]; // once done; NAN for those that were not taken
  char problem[320];            // why it failed
};

// From the one that changes slowest as cells are numbered. Repeats are slower still, so that the
// machine's drift is spread over the pipelines and an unfinished study is a smaller whole one.
enum axis { AXIS_PROGRAM, AXIS_TIME_LIMIT, AXIS_SEARCHER, AXIS_SOLVER, AXIS_PIPELINE, AXIS_COUNT };

struct grid_point {
  size_t on[AXIS_COUNT];
};

struct grid {
  const char *title;
  const char *options;            // what every run was given
  bool to_completion;             // it is about time and queries, not coverage
  string_vector axes[AXIS_COUNT]; // none is empty; the first pipeline is the baseline
  size_t repeats;
  struct measurement *cells;
};

size_t grid_point_count(const struct grid *grid);
size_t grid_cell_count(const struct grid *grid);
struct grid_point grid_point_of(const struct grid *grid, size_t cell);
// From 1. It is also the run's seed.
size_t grid_repeat_of(const struct grid *grid, size_t cell);
const char *grid_label(const struct grid *grid, struct grid_point point, enum axis axis);

// "pending", "failed", "unfinished" (where the run had to finish) or "ok".
const char *grid_status(const struct grid *grid, size_t cell);
bool grid_is_usable(const struct grid *grid, size_t cell);
// The figure in the point's usable repeats.
struct sample grid_sample(const struct grid *grid, struct grid_point point, enum figure figure);
// Whether the point has runs that did not finish, and none that did.
bool grid_never_finished(const struct grid *grid, struct grid_point point);

struct change {
  int direction; // 1 for better, -1 for worse, or 0
  bool certain;  // it is beyond the spread of the repeats
};

// How the point's pipeline compares with the baseline.
struct change grid_change(const struct grid *grid, struct grid_point point, enum figure figure);

// A flag for each program, for the caller to free: whether it has a result wherever any program has
// one. Means are taken over these alone, or a pipeline would gain by failing on a hard program.
bool *grid_comparable_programs(const struct grid *grid);

// Appends a header and a row for each cell that has been run.
void grid_write_csv(const struct grid *grid, byte_vector *text);
