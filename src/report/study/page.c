// Lays out a study's views. A setting is a time limit, a searcher and a solver; within each, every
// pipeline is compared with the first.
#include "report/study/page.h"

#include "base/text.h"
#include "report/study/charts.h"

#include <math.h>

enum { PAGE_FORMAT = 1, MAX_PROBLEMS_LISTED = 200 };

static const char STYLE[] =
    ":root{color-scheme:light dark;--ink:#1c2128;--faint:#656d76;--rule:#d8dee4;--paper:#fff;"
    "--better:#1f6fc4;--worse:#c8500a;--box:#b6d4f5}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e6edf3;--faint:#9198a1;--rule:#363c44;"
    "--paper:#0f1318;--better:#6cb0fa;--worse:#f5934d;--box:#29507d}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper);"
    "max-width:1100px;margin:2em auto;padding:0 1em}\n"
    "h2{margin-top:2em;border-bottom:1px solid var(--rule)}p{max-width:50em}"
    "nav a{margin-right:1.2em;white-space:nowrap}\n"
    "figure{display:inline-block;vertical-align:top;margin:0 1.5em 1.5em 0;max-width:100%;"
    "overflow-x:auto}figcaption{font-weight:600}\n"
    "table{border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums}"
    "td,th{padding:3px 10px;text-align:right;border-bottom:1px solid var(--rule);"
    "white-space:nowrap}th:first-child,.words td,.words th{text-align:left}"
    ".words td{white-space:normal}\n"
    "small{color:var(--faint);font-weight:400}"
    "td.better{color:var(--better);font-weight:600}td.worse{color:var(--worse);font-weight:600}\n"
    "svg{font-size:12px;fill:var(--ink)}.faint{fill:var(--faint)}.pale{opacity:.3}"
    "rect.better{fill:var(--better)}rect.worse{fill:var(--worse)}.changed{fill:var(--ink)}"
    ".box{fill:var(--box);stroke:var(--faint)}.baseline{fill:var(--rule)}"
    ".axis{stroke:var(--faint)}.rule{stroke:var(--rule)}.median{stroke:var(--ink);stroke-width:2}"
    "\n";

static const char *const axis_titles[AXIS_COUNT] = {"Program", "Time limit", "Searcher", "Solver",
                                                    "Pipeline"};

struct page {
  const struct grid *grid;
  byte_vector *text;
  bool *comparable;
  size_t programs, pipelines;
};

static void put(const struct page *page, const char *markup) {
  text_append_format(page->text, "%s", markup);
}

static void put_element(const struct page *page, const char *tag, const char *text) {
  text_append_format(page->text, "<%s>", tag);
  html_append(page->text, text);
  text_append_format(page->text, "</%s>", tag);
}

static int decimals_of(enum figure figure) {
  return figure_is_coverage(figure) ? 1 : figure_descriptions[figure].decimals;
}

// The caption names the point's place on each axis that varies, from the time limit to `last`.
static void open_figure(const struct page *page, struct grid_point point, enum figure figure,
                        enum axis last) {
  text_append_format(page->text, "<figure><figcaption>%s", figure_descriptions[figure].title);
  for (enum axis axis = AXIS_TIME_LIMIT; axis <= last; axis++)
    if (page->grid->axes[axis].count > 1) {
      text_append_format(page->text, " <small>· %s</small> ", axis_titles[axis]);
      html_append(page->text, grid_label(page->grid, point, axis));
    }
  put(page, "</figcaption>\n");
}

// The means of the comparable programs go to `means`, which has room for all. Returns their number.
// `deviation` is that of their mean from one repeat to another.
static size_t collect_means(const struct page *page, struct grid_point point, enum figure figure,
                            double *means, double *deviation) {
  size_t count = 0;
  double variance = 0;
  for (size_t i = 0; i < page->programs; i++) {
    point.on[AXIS_PROGRAM] = i;
    struct sample sample = grid_sample(page->grid, point, figure);
    if (!page->comparable[i] || !sample.count)
      continue;
    means[count++] = sample.mean;
    variance += sample.count > 1 ? sample_variance(&sample) : NAN;
  }
  *deviation = count ? sqrt(variance) / (double)count : NAN;
  return count;
}

static void put_mean(const struct page *page, struct grid_point point, enum figure figure) {
  double *means = xcalloc(page->programs, sizeof *means), deviation = 0;
  size_t count = collect_means(page, point, figure, means, &deviation);
  int decimals = figure_descriptions[figure].decimals;
  put(page, count ? "<td>" : "<td>–");
  if (count)
    text_append_format(page->text, "%.*f", decimals, box_of(means, count).mean);
  if (!isnan(deviation))
    text_append_format(page->text, " <small>± %.*f</small>", decimals, deviation);
  put(page, "</td>");
  free(means);
}

static void put_program_result(const struct page *page, struct grid_point point,
                               enum figure figure) {
  struct sample sample = grid_sample(page->grid, point, figure);
  struct change change = grid_change(page->grid, point, figure);
  int decimals = decimals_of(figure);
  put(page, !change.certain        ? "<td>"
            : change.direction > 0 ? "<td class='better'>"
                                   : "<td class='worse'>");
  if (sample.count)
    text_append_format(page->text, "%.*f", decimals, sample.mean);
  else
    put(page, grid_never_finished(page->grid, point) ? "unfinished" : "–");
  if (change.certain)
    put(page, change.direction > 0 ? " ✓" : " ✗");
  if (sample.least < sample.most)
    text_append_format(page->text, "<br><small>%.*f–%.*f</small>", decimals, sample.least, decimals,
                       sample.most);
  put(page, "</td>");
}

// A row for each pipeline, and a column for each place on `across`.
static void put_table(const struct page *page, struct grid_point point, enum figure figure,
                      enum axis across,
                      void (*put_cell)(const struct page *, struct grid_point, enum figure)) {
  put(page, "<table><tr><th>Pipeline</th>");
  VECTOR_EACH (label, page->grid->axes[across])
    put_element(page, "th", *label);
  put(page, "</tr>\n");
  for (size_t row = 0; row < page->pipelines; row++) {
    point.on[AXIS_PIPELINE] = row;
    put(page, "<tr>");
    put_element(page, "th", grid_label(page->grid, point, AXIS_PIPELINE));
    for (size_t column = 0; column < page->grid->axes[across].count; column++) {
      point.on[across] = column;
      put_cell(page, point, figure);
    }
    put(page, "</tr>\n");
  }
  put(page, "</table>");
}

static void view_solvers(const struct page *page, struct grid_point point, enum figure figure) {
  put_table(page, point, figure, AXIS_SOLVER, put_mean);
}

static void view_programs(const struct page *page, struct grid_point point, enum figure figure) {
  put_table(page, point, figure, AXIS_PROGRAM, put_program_result);
}

static bool changes_more(const struct tally *a, const struct tally *b) {
  if (a->better + a->worse != b->better + b->worse)
    return a->better + a->worse > b->better + b->worse;
  return a->maybe_better + a->maybe_worse > b->maybe_better + b->maybe_worse;
}

// One for each pipeline but the baseline, the most changes first. The caller frees them.
static struct tally *count_changes(const struct page *page, struct grid_point point,
                                   enum figure figure) {
  struct tally *rows = xcalloc(page->pipelines, sizeof *rows);
  for (size_t pipeline = 1; pipeline < page->pipelines; pipeline++) {
    point.on[AXIS_PIPELINE] = pipeline;
    struct tally tally = {.label = grid_label(page->grid, point, AXIS_PIPELINE)};
    for (size_t i = 0; i < page->programs; i++) {
      point.on[AXIS_PROGRAM] = i;
      struct change change = grid_change(page->grid, point, figure);
      *(change.certain ? &tally.better : &tally.maybe_better) += change.direction > 0;
      *(change.certain ? &tally.worse : &tally.maybe_worse) += change.direction < 0;
    }
    size_t place = pipeline - 1;
    for (; place && changes_more(&tally, &rows[place - 1]); place--)
      rows[place] = rows[place - 1];
    rows[place] = tally;
  }
  return rows;
}

static void view_changed(const struct page *page, struct grid_point point, enum figure figure) {
  struct tally *rows = count_changes(page, point, figure);
  chart_changed(page->text, rows, page->pipelines - 1, page->programs);
  free(rows);
}

static void view_direction(const struct page *page, struct grid_point point, enum figure figure) {
  struct tally *rows = count_changes(page, point, figure);
  chart_better_worse(page->text, rows, page->pipelines - 1, page->programs);
  free(rows);
}

// All the plots of a figure share one scale, so that they can be compared.
static struct chart_scale scale_of(const struct grid *grid, enum figure figure) {
  if (figure_is_coverage(figure))
    return (struct chart_scale){0};
  struct sample powers = {0};
  for (size_t cell = 0; cell < grid_cell_count(grid); cell++)
    if (grid_is_usable(grid, cell) && grid->cells[cell].figures[figure] > 0)
      sample_add(&powers, log10(grid->cells[cell].figures[figure]));
  int least = (int)floor(powers.least);
  return (struct chart_scale){true, least, (int)fmax(least + 1, ceil(powers.most))};
}

static void view_boxes(const struct page *page, struct grid_point point, enum figure figure) {
  struct box_row *rows = xcalloc(page->pipelines, sizeof *rows);
  double *means = xcalloc(page->programs, sizeof *means), deviation = 0;
  for (size_t i = 0; i < page->pipelines; i++) {
    point.on[AXIS_PIPELINE] = i;
    size_t count = collect_means(page, point, figure, means, &deviation);
    rows[i] = (struct box_row){grid_label(page->grid, point, AXIS_PIPELINE), count != 0,
                               count ? box_of(means, count) : (struct box){0}};
  }
  chart_boxes(page->text, rows, page->pipelines, scale_of(page->grid, figure), decimals_of(figure));
  free(means);
  free(rows);
}

static const struct view {
  const char *id, *title, *legend;
  void (*draw)(const struct page *, struct grid_point, enum figure);
  enum axis last; // it is drawn once for each place on the axes up to this
  bool compares;  // it needs a pipeline beside the baseline
} views[] = {
    {"solvers", "Pipeline by solver",
     "The mean over the programs, ± its standard deviation from one repeat to another.",
     view_solvers, AXIS_SEARCHER, false},
    {"changed", "Programs changed per pipeline",
     "Programs whose result differs from the baseline's. A solid bar counts those where the "
     "difference is beyond the spread of the repeats (Welch's t-test at 5%, so about one in twenty "
     "noisy results passes by chance; a time must also change by 5%). The faint bar, with its "
     "count "
     "in brackets, is for those whose means differ by what may be noise.",
     view_changed, AXIS_SOLVER, true},
    {"direction", "Better against worse",
     "The same programs, by direction. Better is more coverage, less time or fewer queries.",
     view_direction, AXIS_SOLVER, true},
    {"boxes", "Box plots per pipeline and time limit",
     "Each program counts once, with its mean over the repeats. A box spans the quartiles, its "
     "line is the median and its dot the mean. Whiskers reach the extremes.",
     view_boxes, AXIS_SOLVER, false},
    {"programs", "Each program",
     "The mean of the repeats, above their range if they differ. ✓ is better than the baseline "
     "and ✗ is worse, beyond the spread of the repeats.",
     view_programs, AXIS_SOLVER, false},
};

static bool is_shown(const struct page *page, const struct view *view) {
  return !view->compares || page->pipelines > 1;
}

static void put_view(const struct page *page, const struct view *view) {
  const struct grid *grid = page->grid;
  text_append_format(page->text, "<section id='%s'><h2>%s</h2>\n<p>%s</p>\n", view->id, view->title,
                     view->legend);
  size_t step = 1;
  for (enum axis axis = view->last + 1; axis < AXIS_COUNT; axis++)
    step *= grid->axes[axis].count;
  enum figure first = grid->to_completion ? FIGURE_SECONDS : FIGURE_LINES;
  enum figure last = grid->to_completion ? FIGURE_BACKEND_QUERIES : FIGURE_BRANCHES;
  for (size_t cell = 0; cell < grid_point_count(grid) / page->programs; cell += step)
    for (enum figure figure = first; figure <= last; figure++) {
      open_figure(page, grid_point_of(grid, cell), figure, view->last);
      view->draw(page, grid_point_of(grid, cell), figure);
      put(page, "</figure>\n");
    }
  put(page, "</section>\n");
}

static void put_problems(const struct page *page) {
  const struct grid *grid = page->grid;
  put(page, "<section id='problems'><h2>Cells without a result</h2>\n<table class='words'><tr>");
  for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
    put_element(page, "th", axis_titles[axis]);
  put(page, "<th>Repeat</th><th>Why</th></tr>\n");
  size_t count = 0;
  for (size_t cell = 0; cell < grid_cell_count(grid); cell++) {
    const struct measurement *measurement = &grid->cells[cell];
    if (measurement->state == MEASUREMENT_PENDING || grid_is_usable(grid, cell) ||
        count++ >= MAX_PROBLEMS_LISTED)
      continue;
    put(page, "<tr>");
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
      put_element(page, "td", grid_label(grid, grid_point_of(grid, cell), axis));
    text_append_format(page->text, "<td>%zu</td>", grid_repeat_of(grid, cell));
    put_element(page, "td", *measurement->problem ? measurement->problem : "it did not finish");
    put(page, "</tr>\n");
  }
  put(page, "</table>");
  if (count > MAX_PROBLEMS_LISTED)
    text_append_format(page->text, "<p>The CSV has %zu more.</p>", count - MAX_PROBLEMS_LISTED);
  put(page, "</section>\n");
}

static void put_left_out(const struct page *page) {
  size_t count = 0;
  for (size_t i = 0; i < page->programs; i++)
    if (!page->comparable[i]) {
      put(page, count++ ? ", " : "<p>Left out of the means and box plots for lack of results: ");
      html_append(page->text, page->grid->axes[AXIS_PROGRAM].at[i]);
    }
  put(page, count ? ".</p>\n" : "");
}

static void put_method(const struct page *page) {
  const struct grid *grid = page->grid;
  put(page, "<table class='words'>");
  for (enum axis axis = 0; axis < AXIS_PIPELINE; axis++) {
    text_append_format(page->text, "<tr><th>%ss</th><td>", axis_titles[axis]);
    VECTOR_EACH (label, grid->axes[axis]) {
      put(page, label == grid->axes[axis].at ? "" : " · ");
      html_append(page->text, *label);
    }
    put(page, "</td></tr>\n");
  }
  put(page, "<tr><th>Baseline</th>");
  put_element(page, "td", grid->axes[AXIS_PIPELINE].at[0]);
  put(page, "</tr>\n<tr><th>Options</th>");
  put_element(page, "td", *grid->options ? grid->options : "none");
  text_append_format(
      page->text, "</tr>\n<tr><th>Repeats</th><td>%zu%s</td></tr></table>\n", grid->repeats,
      grid->repeats > 1 ? ", each with its own seed" : ", so no difference can be told from noise");
}

void page_write_study(const struct grid *grid, byte_vector *text) {
  struct page page = {grid, text, grid_comparable_programs(grid), grid->axes[AXIS_PROGRAM].count,
                      grid->axes[AXIS_PIPELINE].count};
  size_t usable = 0, pending = 0, cells = grid_cell_count(grid);
  for (size_t cell = 0; cell < cells; cell++) {
    usable += grid_is_usable(grid, cell);
    pending += grid->cells[cell].state == MEASUREMENT_PENDING;
  }
  text_append_format(text,
                     "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>"
                     "<meta name='viewport' content='width=device-width,initial-scale=1'>"
                     "<meta name='tine-study-format' content='%d'>\n<style>\n%s</style>\n",
                     PAGE_FORMAT, STYLE);
  put_element(&page, "title", grid->title);
  put(&page, "</head><body>\n");
  put_element(&page, "h1", grid->title);
  text_append_format(text, "\n<p>%s %zu of %zu cells have a result.",
                     grid->to_completion ? "Time and queries to explore every path."
                                         : "Coverage of the generated tests, replayed natively.",
                     usable, cells);
  if (pending)
    text_append_format(text, " <strong>%zu have not been run yet.</strong>", pending);
  put(&page, "</p>\n");
  put_method(&page);
  put_left_out(&page);
  put(&page, "<nav><p>");
  for (const struct view *view = views; view < views + COUNT_OF(views); view++)
    if (is_shown(&page, view))
      text_append_format(text, "<a href='#%s'>%s</a> ", view->id, view->title);
  put(&page, usable + pending < cells ? "<a href='#problems'>Cells without a result</a>" : "");
  put(&page, "</p></nav>\n");
  for (const struct view *view = views; view < views + COUNT_OF(views); view++)
    if (is_shown(&page, view))
      put_view(&page, view);
  if (usable + pending < cells)
    put_problems(&page);
  put(&page, "</body></html>\n");
  free(page.comparable);
}
