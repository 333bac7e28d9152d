// Means, spreads, Welch's test and quartiles.
#include "report/statistics.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

static const double ROUNDING = 1e-9;

void sample_add(struct sample *sample, double value) {
  sample->least = sample->count ? fmin(sample->least, value) : value;
  sample->most = sample->count ? fmax(sample->most, value) : value;
  double distance = value - sample->mean;
  sample->mean += distance / (double)++sample->count;
  sample->squares += distance * (value - sample->mean);
}

double sample_variance(const struct sample *sample) {
  return sample->count < 2 ? 0 : sample->squares / (double)(sample->count - 1);
}

int samples_order(const struct sample *first, const struct sample *second) {
  if (fabs(first->mean - second->mean) <= ROUNDING * fmax(fabs(first->mean), fabs(second->mean)))
    return 0;
  return first->mean > second->mean ? 1 : -1;
}

// The 97.5th percentile of Student's t. Freedom is rounded down, which errs towards "noise".
static double critical_t(double freedom) {
  static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
  size_t whole = max_u64(1, (uint64_t)(freedom + ROUNDING));
  if (whole <= COUNT_OF(table))
    return table[whole - 1];
  double inverse = 1 / (double)whole;
  return 1.96 + 2.372 * inverse + 3.2 * inverse * inverse;
}

bool samples_differ(const struct sample *first, const struct sample *second) {
  if (first->count < 2 || second->count < 2 || !samples_order(first, second))
    return false;
  double a = sample_variance(first) / (double)first->count;
  double b = sample_variance(second) / (double)second->count;
  if (a + b <= 0)
    return true;
  double freedom = (a + b) * (a + b) /
                   (a * a / (double)(first->count - 1) + b * b / (double)(second->count - 1));
  return fabs(first->mean - second->mean) > critical_t(freedom) * sqrt(a + b);
}

static int compare_values(const void *first, const void *second) {
  double a = *(const double *)first, b = *(const double *)second;
  return (a > b) - (a < b);
}

static double quantile(const double *sorted, size_t count, double share) {
  double position = share * (double)(count - 1);
  size_t below = (size_t)position, above = min_u64(below + 1, count - 1);
  return sorted[below] + (position - (double)below) * (sorted[above] - sorted[below]);
}

struct box box_of(double *values, size_t count) {
  qsort(values, count, sizeof *values, compare_values);
  struct sample sample = {0};
  for (size_t i = 0; i < count; i++)
    sample_add(&sample, values[i]);
  return (struct box){.least = sample.least,
                      .lower_quartile = quantile(values, count, 0.25),
                      .median = quantile(values, count, 0.5),
                      .upper_quartile = quantile(values, count, 0.75),
                      .most = sample.most,
                      .mean = sample.mean};
}
