// What a few repeated measurements say, and whether two sets of them differ by more than noise.
#pragma once
#include <stdbool.h>
#include <stddef.h>

// A zeroed sample is empty.
struct sample {
  size_t count;
  double mean, least, most;
  double squares; // the sum of the squared distances from the mean
};

void sample_add(struct sample *sample, double value);
// 0 for fewer than two values.
double sample_variance(const struct sample *sample);

// 1 if the first mean is the larger, -1 if it is the smaller, or 0 if rounding alone parts them.
int samples_order(const struct sample *first, const struct sample *second);
// Welch's two-sided t-test at 5%. False if either has fewer than two values to show its spread.
bool samples_differ(const struct sample *first, const struct sample *second);

struct box {
  double least, lower_quartile, median, upper_quartile, most, mean;
};

// Sorts the values, of which there is at least one. Quartiles are interpolated.
struct box box_of(double *values, size_t count);
