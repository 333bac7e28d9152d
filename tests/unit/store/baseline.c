// A baseline recognises a finding after its line has moved, and only as often as it had it.
#include "store/gate/baseline.h"

#include "store/support_scratch.h"

static bool claims(struct baseline *baseline, enum finding_kind kind, const char *function,
                   uint32_t line) {
  struct finding_record finding = {kind, {"./a.c", "", function, line, 0}, .test = 1};
  return baseline_claim(baseline, &(struct run_setup){.directory = "/"}, &finding);
}

static void follows_a_line_that_moves(void **state) {
  (void)state;
  write_text("a.c", "x = a / b;\n");
  struct run_writer *writer = plain_writer("old");
  add_finding(writer,
              (struct finding_record){FINDING_DIVISION_BY_ZERO, {"a.c", "", "f", 1, 0}, .test = 1});
  run_writer_free(writer);
  write_text("a.c", "y = c / d;\n\tx = a/b;\nx = a / b;\n");

  struct baseline baseline = {0};
  struct error error;
  assert_false(claims(&baseline, FINDING_DIVISION_BY_ZERO, "f", 2));
  assert_true(baseline_load(&baseline, "old", &error));
  assert_false(claims(&baseline, FINDING_DIVISION_BY_ZERO, "f", 1));
  assert_false(claims(&baseline, FINDING_DIVISION_BY_ZERO, "g", 2));
  assert_false(claims(&baseline, FINDING_SIGNED_OVERFLOW, "f", 2));
  assert_true(claims(&baseline, FINDING_DIVISION_BY_ZERO, "f", 2));
  assert_false(claims(&baseline, FINDING_DIVISION_BY_ZERO, "f", 3));
  baseline_free(&baseline);
}

int main(void) {
  const struct CMUnitTest tests[] = {SCRATCH_TEST(follows_a_line_that_moves)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
