// The statistics and comparisons that a study's conclusions rest on.
#include "report/study/grid.h"
#include "report/study/page.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static struct sample sample_of(const double *values, size_t count) {
  struct sample sample = {0};
  for (size_t i = 0; i < count; i++)
    sample_add(&sample, values[i]);
  return sample;
}

#define SAMPLE(...) sample_of((double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static bool differ(struct sample first, struct sample second) {
  assert_int_equal(samples_differ(&first, &second), samples_differ(&second, &first));
  return samples_differ(&first, &second);
}

static void noise_is_no_difference(void **state) {
  (void)state;
  // With four degrees of freedom, these need a gap of 2.776 * sqrt(2 / 3), which is 2.267.
  assert_false(differ(SAMPLE(1, 2, 3), SAMPLE(3.25, 4.25, 5.25)));
  assert_true(differ(SAMPLE(1, 2, 3), SAMPLE(3.28, 4.28, 5.28)));
  assert_false(differ(SAMPLE(50, 50, 50), SAMPLE(50, 50, 90)));
  assert_true(differ(SAMPLE(50, 50), SAMPLE(51, 51)));
  assert_false(differ(SAMPLE(0.1 + 0.2, 0.1 + 0.2), SAMPLE(0.3, 0.3)));
  assert_false(differ(SAMPLE(1), SAMPLE(100, 100)));
}

static void quartiles_are_interpolated(void **state) {
  (void)state;
  struct box box = box_of((double[]){10, 0, 30, 4}, 4);
  assert_true(box.least == 0 && box.lower_quartile == 3 && box.median == 7);
  assert_true(box.upper_quartile == 15 && box.most == 30);
  assert_float_equal(box.mean, 11, 1e-6);
  assert_true(box_of((double[]){5}, 1).upper_quartile == 5);
}

static void a_failure_does_not_raise_a_mean(void **state) {
  (void)state;
  const char *programs[] = {"easy", "hard"}, *one[] = {"x"}, *pipelines[] = {"NO", "<b>", "bad"};
  // By repeat, program and pipeline; 0 is a failure.
  static const double lines[] = {80, 90, 0, 10, 0, 0, 82, 90, 0, 10, 0, 0};
  struct measurement cells[COUNT_OF(lines)] = {0};
  for (size_t i = 0; i < COUNT_OF(lines); i++) {
    cells[i].state = lines[i] > 0 ? MEASUREMENT_DONE : MEASUREMENT_FAILED;
    cells[i].figures[FIGURE_LINES] = lines[i];
  }
  struct grid grid = {
      .title = "",
      .options = "",
      .axes = {{programs, 2, 0}, {one, 1, 0}, {one, 1, 0}, {one, 1, 0}, {pipelines, 3, 0}},
      .repeats = 2,
      .cells = cells};
  struct change change = grid_change(&grid, grid_point_of(&grid, 1), FIGURE_LINES);
  assert_true(change.direction == 1 && !change.certain);
  byte_vector text = {0};
  page_write_study(&grid, &text);
  const char *page = (const char *)text.at;
  assert_non_null(strstr(page, "<th>NO</th><td>81.00 <small>± 1.41</small>"));
  assert_non_null(strstr(page, "<th>&#60;b&#62;</th><td>90.00 <small>± 0.00</small>"));
  assert_non_null(strstr(page, "lack of results: hard."));
  assert_null(strstr(page, "<b>"));
  VECTOR_FREE(text);
}

static void a_lead_that_omits_unfinished_runs_is_uncertain(void **state) {
  (void)state;
  const char *one[] = {"x"}, *pipelines[] = {"NO", "gambles", "steady"};
  // By repeat and pipeline; the limit is 60.
  static const double seconds[] = {5, 1, 1, 5, 1, 1, 5, 60, 1};
  struct measurement cells[COUNT_OF(seconds)] = {0};
  for (size_t i = 0; i < COUNT_OF(seconds); i++)
    cells[i] = (struct measurement){MEASUREMENT_DONE, .complete = seconds[i] < 60,
                                    .figures[FIGURE_SECONDS] = seconds[i]};
  struct grid grid = {
      .to_completion = true,
      .axes = {{one, 1, 0}, {one, 1, 0}, {one, 1, 0}, {one, 1, 0}, {pipelines, 3, 0}},
      .repeats = 3,
      .cells = cells};
  assert_false(grid_change(&grid, grid_point_of(&grid, 1), FIGURE_SECONDS).certain);
  struct change steady = grid_change(&grid, grid_point_of(&grid, 2), FIGURE_SECONDS);
  assert_true(steady.direction == 1 && steady.certain);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(noise_is_no_difference),
      cmocka_unit_test(quartiles_are_interpolated),
      cmocka_unit_test(a_failure_does_not_raise_a_mean),
      cmocka_unit_test(a_lead_that_omits_unfinished_runs_is_uncertain),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
