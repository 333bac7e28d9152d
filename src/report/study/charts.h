// The charts of a study's page, as inline SVG with a row for each pipeline. The page styles them.
#pragma once
#include "base/vector.h"
#include "report/statistics.h"

// Appends any bytes as valid HTML text.
void html_append(byte_vector *page, const char *text);

// How many programs a pipeline changed, beyond the spread of the repeats or within it.
struct tally {
  const char *label;
  size_t better, worse, maybe_better, maybe_worse;
};

// The bars of both charts are as long as they can be when they count `programs`.
void chart_changed(byte_vector *page, const struct tally *rows, size_t count, size_t programs);
void chart_better_worse(byte_vector *page, const struct tally *rows, size_t count, size_t programs);

struct box_row {
  const char *label;
  bool measured;
  struct box box;
};

// Percentages from 0 to 100, or else powers of ten.
struct chart_scale {
  bool logarithmic;
  int least_power, most_power;
};

// The first row is marked as the baseline.
void chart_boxes(byte_vector *page, const struct box_row *rows, size_t count,
                 struct chart_scale scale, int decimals);
