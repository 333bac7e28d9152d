// Draws bars and box plots.
#include "report/study/charts.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { LABELS = 180, PLOT = 272, MARGIN = 68, ROW = 20, HEAD = 22, BAR = 12, LONGEST_LABEL = 26 };

void html_append(byte_vector *page, const char *text) {
  char *visible = text_escape(text, strlen(text));
  for (const char *at = visible; *at; at++)
    if (strchr("&<>\"'", *at))
      text_append_format(page, "&#%d;", *at);
    else
      text_append(page, at, 1);
  free(visible);
}

static double middle_of(size_t row) { return HEAD + ((double)row + 0.5) * ROW; }

static void open_chart(byte_vector *page, size_t rows) {
  int width = LABELS + PLOT + MARGIN;
  size_t height = HEAD + rows * ROW + 4;
  text_append_format(page, "<svg role='img' width='%d' height='%zu' viewBox='0 0 %d %zu'>\n", width,
                     height, width, height);
}

static void draw_label(byte_vector *page, size_t row, const char *label) {
  size_t length = strlen(label);
  if (length > LONGEST_LABEL)
    for (length = LONGEST_LABEL - 1; length && (label[length] & 0xC0) == 0x80;)
      length--;
  char *shown = xformat("%.*s%s", (int)length, label, label[length] ? "…" : "");
  text_append_format(page, "<text x='%d' y='%.1f' text-anchor='end'>", LABELS - 8,
                     middle_of(row) + 4);
  html_append(page, shown);
  if (label[length]) {
    text_append_format(page, "<title>");
    html_append(page, label);
    text_append_format(page, "</title>");
  }
  text_append_format(page, "</text>");
  free(shown);
}

static void draw_line(byte_vector *page, const char *class, double x1, double y1, double x2,
                      double y2) {
  text_append_format(page, "<line class='%s' x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f'/>", class, x1,
                     y1, x2, y2);
}

// Returns where the bar ends. A negative length goes to the left.
static double draw_bar(byte_vector *page, const char *class, size_t row, double x, double length) {
  if (length != 0)
    text_append_format(page, "<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%d'/>", class,
                       fmin(x, x + length), middle_of(row) - BAR / 2.0, fabs(length), BAR);
  return x + length;
}

// A solid bar, a pale one after it, and their counts. `unit` is the length of one program.
static void draw_counts(byte_vector *page, const char *class, size_t row, double x, double unit,
                        size_t certain, size_t uncertain) {
  char *pale = xformat("%s pale", class);
  x = draw_bar(page, class, row, x, unit * (double)certain);
  x = draw_bar(page, pale, row, x, unit * (double)uncertain);
  free(pale);
  text_append_format(page, "<text x='%.1f' y='%.1f' text-anchor='%s'>%zu", x + copysign(5, unit),
                     middle_of(row) + 4, unit < 0 ? "end" : "start", certain);
  if (uncertain)
    text_append_format(page, " (+%zu)", uncertain);
  text_append_format(page, "</text>\n");
}

void chart_changed(byte_vector *page, const struct tally *rows, size_t count, size_t programs) {
  open_chart(page, count);
  text_append_format(page, "<text class='faint' x='%d' y='14'>of %zu programs</text>", LABELS,
                     programs);
  for (size_t i = 0; i < count; i++) {
    draw_label(page, i, rows[i].label);
    draw_counts(page, "changed", i, LABELS, PLOT / (double)programs, rows[i].better + rows[i].worse,
                rows[i].maybe_better + rows[i].maybe_worse);
  }
  draw_line(page, "axis", LABELS, HEAD, LABELS, HEAD + (double)count * ROW);
  text_append_format(page, "</svg>\n");
}

void chart_better_worse(byte_vector *page, const struct tally *rows, size_t count,
                        size_t programs) {
  double centre = LABELS + (PLOT + MARGIN) / 2.0, unit = (PLOT - MARGIN) / 2.0 / (double)programs;
  open_chart(page, count);
  text_append_format(page,
                     "<text class='faint' x='%.1f' y='14' text-anchor='end'>← worse</text>"
                     "<text class='faint' x='%.1f' y='14'>better →</text>",
                     centre - 5, centre + 5);
  for (size_t i = 0; i < count; i++) {
    draw_label(page, i, rows[i].label);
    draw_counts(page, "worse", i, centre, -unit, rows[i].worse, rows[i].maybe_worse);
    draw_counts(page, "better", i, centre, unit, rows[i].better, rows[i].maybe_better);
  }
  draw_line(page, "axis", centre, HEAD, centre, HEAD + (double)count * ROW);
  text_append_format(page, "</svg>\n");
}

// Zero has no logarithm, and is drawn at the left edge.
static double position(struct chart_scale scale, double value) {
  if (!scale.logarithmic)
    return LABELS + PLOT * value / 100;
  double power = value > 0 ? fmax(log10(value), scale.least_power) : scale.least_power;
  return LABELS + PLOT * (power - scale.least_power) / (scale.most_power - scale.least_power);
}

static void draw_scale(byte_vector *page, struct chart_scale scale, size_t rows) {
  int steps = scale.logarithmic ? scale.most_power - scale.least_power : 5;
  for (int i = 0; i <= steps; i++) {
    double value = scale.logarithmic ? pow(10, scale.least_power + i) : 20 * i;
    double x = position(scale, value);
    draw_line(page, "rule", x, HEAD, x, HEAD + (double)rows * ROW);
    text_append_format(page, "<text class='faint' x='%.1f' y='14' text-anchor='middle'>%g</text>\n",
                       x, value);
  }
}

static void draw_box(byte_vector *page, size_t row, const struct box *box, struct chart_scale scale,
                     int decimals) {
  double y = middle_of(row), median = position(scale, box->median);
  double left = position(scale, box->lower_quartile);
  text_append_format(page, "<g><title>least %.*f, median %.*f, mean %.*f, most %.*f</title>",
                     decimals, box->least, decimals, box->median, decimals, box->mean, decimals,
                     box->most);
  draw_line(page, "axis", position(scale, box->least), y, position(scale, box->most), y);
  draw_bar(page, row ? "box" : "box baseline", row, left,
           position(scale, box->upper_quartile) - left);
  draw_line(page, "median", median, y - BAR / 2.0, median, y + BAR / 2.0);
  text_append_format(page,
                     "<circle cx='%.1f' cy='%.1f' r='2.5'/>"
                     "<text x='%d' y='%.1f' text-anchor='end'>%.*f</text></g>\n",
                     position(scale, box->mean), y, LABELS + PLOT + MARGIN - 2, y + 4, decimals,
                     box->mean);
}

void chart_boxes(byte_vector *page, const struct box_row *rows, size_t count,
                 struct chart_scale scale, int decimals) {
  open_chart(page, count);
  draw_scale(page, scale, count);
  text_append_format(page, "<text class='faint' x='%d' y='14' text-anchor='end'>mean</text>",
                     LABELS + PLOT + MARGIN - 2);
  for (size_t i = 0; i < count; i++) {
    draw_label(page, i, rows[i].label);
    if (rows[i].measured)
      draw_box(page, i, &rows[i].box, scale, decimals);
  }
  text_append_format(page, "</svg>\n");
}
