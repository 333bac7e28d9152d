// Finds and compares a study's cells, and lists them as CSV.
#include "report/study/grid.h"

#include "base/text.h"
#include "report/csv.h"

#include <math.h>
#include <string.h>

enum { CSV_FORMAT = 1 };

// Runs that are timed one after another share a drift that their spread does not show.
static const double LEAST_TIME_CHANGE = 0.05;

const struct figure_description figure_descriptions[FIGURE_COUNT] = {
#define X(NAME, name, title, decimals) {name, title, decimals},
    FIGURES(X)
#undef X
};

size_t grid_point_count(const struct grid *grid) {
  size_t count = 1;
  for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
    count *= grid->axes[axis].count;
  return count;
}

size_t grid_cell_count(const struct grid *grid) { return grid_point_count(grid) * grid->repeats; }

struct grid_point grid_point_of(const struct grid *grid, size_t cell) {
  struct grid_point point = {0};
  for (size_t axis = AXIS_COUNT; axis--; cell /= grid->axes[axis].count)
    point.on[axis] = cell % grid->axes[axis].count;
  return point;
}

size_t grid_repeat_of(const struct grid *grid, size_t cell) {
  return cell / grid_point_count(grid) + 1;
}

static size_t cell_at(const struct grid *grid, struct grid_point point, size_t repeat) {
  size_t cell = repeat - 1;
  for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
    cell = cell * grid->axes[axis].count + point.on[axis];
  return cell;
}

const char *grid_label(const struct grid *grid, struct grid_point point, enum axis axis) {
  return grid->axes[axis].at[point.on[axis]];
}

bool grid_is_usable(const struct grid *grid, size_t cell) {
  return grid->cells[cell].state == MEASUREMENT_DONE &&
         (grid->cells[cell].complete || !grid->to_completion);
}

const char *grid_status(const struct grid *grid, size_t cell) {
  if (grid->cells[cell].state == MEASUREMENT_DONE)
    return grid_is_usable(grid, cell) ? "ok" : "unfinished";
  return grid->cells[cell].state == MEASUREMENT_FAILED ? "failed" : "pending";
}

struct sample grid_sample(const struct grid *grid, struct grid_point point, enum figure figure) {
  struct sample sample = {0};
  for (size_t repeat = 1; repeat <= grid->repeats; repeat++) {
    size_t cell = cell_at(grid, point, repeat);
    if (grid_is_usable(grid, cell) && !isnan(grid->cells[cell].figures[figure]))
      sample_add(&sample, grid->cells[cell].figures[figure]);
  }
  return sample;
}

static bool has_unfinished(const struct grid *grid, struct grid_point point) {
  for (size_t repeat = 1; repeat <= grid->repeats; repeat++) {
    size_t cell = cell_at(grid, point, repeat);
    if (grid->cells[cell].state == MEASUREMENT_DONE && !grid_is_usable(grid, cell))
      return true;
  }
  return false;
}

bool grid_never_finished(const struct grid *grid, struct grid_point point) {
  return has_unfinished(grid, point) && !grid_sample(grid, point, FIGURE_SECONDS).count;
}

struct change grid_change(const struct grid *grid, struct grid_point point, enum figure figure) {
  struct grid_point baseline = point;
  baseline.on[AXIS_PIPELINE] = 0;
  struct sample ours = grid_sample(grid, point, figure);
  struct sample theirs = grid_sample(grid, baseline, figure);
  if (ours.count && grid_never_finished(grid, baseline))
    return (struct change){1, ours.count == grid->repeats && ours.count > 1};
  if (theirs.count && grid_never_finished(grid, point))
    return (struct change){-1, theirs.count == grid->repeats && theirs.count > 1};
  if (!ours.count || !theirs.count)
    return (struct change){0};
  int direction = samples_order(&ours, &theirs) * (figure_is_coverage(figure) ? 1 : -1);
  // The mean of the runs that finished leaves out the worst ones.
  bool flattered = has_unfinished(grid, direction > 0 ? point : baseline);
  bool slight =
      figure == FIGURE_SECONDS && fabs(ours.mean - theirs.mean) < LEAST_TIME_CHANGE * theirs.mean;
  return (struct change){direction, !slight && !flattered && samples_differ(&ours, &theirs)};
}

bool *grid_comparable_programs(const struct grid *grid) {
  size_t programs = grid->axes[AXIS_PROGRAM].count;
  bool *comparable = xmalloc(programs), *measured = xmalloc(programs);
  memset(comparable, true, programs);
  for (size_t cell = 0; cell < grid_point_count(grid) / programs; cell++) {
    struct grid_point point = grid_point_of(grid, cell);
    bool any = false;
    for (size_t i = 0; i < programs; i++) {
      point.on[AXIS_PROGRAM] = i;
      any |= measured[i] = grid_sample(grid, point, FIGURE_SECONDS).count != 0;
    }
    for (size_t i = 0; any && i < programs; i++)
      comparable[i] &= measured[i];
  }
  free(measured);
  return comparable;
}

static void append_field(byte_vector *text, const char *field) {
  text_append(text, ",", 1);
  csv_append_text(text, field);
}

static void append_row(const struct grid *grid, size_t cell, byte_vector *text) {
  const struct measurement *measurement = &grid->cells[cell];
  bool done = measurement->state == MEASUREMENT_DONE;
  text_append_format(text, "%d", CSV_FORMAT);
  for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
    append_field(text, grid_label(grid, grid_point_of(grid, cell), axis));
  text_append_format(text, ",%zu,%s", grid_repeat_of(grid, cell), grid_status(grid, cell));
  append_field(text, !done ? "" : measurement->complete ? "true" : "false");
  for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
    if (done && !isnan(measurement->figures[figure]))
      text_append_format(text, ",%.*f", figure_descriptions[figure].decimals,
                         measurement->figures[figure]);
    else
      append_field(text, "");
  append_field(text, measurement->problem);
  text_append_format(text, "\n");
}

void grid_write_csv(const struct grid *grid, byte_vector *text) {
  text_append_format(text,
                     "format,program,time_limit,searcher,solver,pipeline,repeat,status,complete");
  for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
    append_field(text, figure_descriptions[figure].name);
  text_append_format(text, ",problem\n");
  for (size_t cell = 0; cell < grid_cell_count(grid); cell++)
    if (grid->cells[cell].state != MEASUREMENT_PENDING)
      append_row(grid, cell, text);
}
