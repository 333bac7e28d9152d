// What each form of suppression matches, and how mistakes are reported.
#include "store/gate/suppressions.h"

#include "store/support_scratch.h"

#include <string.h>

static bool silences(const char *text) {
  static const struct place place = {"src/my hash.c", "/home/project", "hash_bytes", 42, 1};
  struct suppressions suppressions = {0};
  struct error error;
  write_text("rules", text);
  assert_true(suppressions_load(&suppressions, "rules", &error));
  bool matched = suppressions_match(&suppressions, FINDING_SIGNED_OVERFLOW, &place);
  suppressions_free(&suppressions);
  return matched;
}

static void matches_kinds_and_places(void **state) {
  (void)state;
  assert_true(silences("signed-overflow my hash.c"));
  assert_true(silences("signed-overflow ./src/my hash.c:42"));
  assert_true(silences("abort,signed-* /home/project/*"));
  assert_true(silences("* hash_*()"));
  assert_true(silences("* src/*.c:hash_bytes()"));
  assert_true(silences("\xEF\xBB\xBFversion 1\r\n\r\n# why\r\n  *\tsrc/*  # because\r\n"));
}

static void matches_nothing_else(void **state) {
  (void)state;
  assert_false(silences(""));
  assert_false(silences("# * *"));
  assert_false(silences("invalid-shift *"));
  assert_false(silences("* hash.c"));
  assert_false(silences("* my hash.c:4"));
  assert_false(silences("* hash()"));
  assert_false(silences("* other.c:hash_bytes()"));
}

static void errors_name_the_line(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"\noverflow a.c", "rules:2: 'overflow' is not a kind"},
      {"abort", "rules:1: expected FILE"},
      {"abort a.c:main", "rules:1: expected a line number"},
      {"abort a.c:0", "rules:1: expected a line number"},
      {"abort :3", "rules:1: expected a file"},
      {"abort ()", "rules:1: expected a function"},
      {"version", "rules:1: expected a version"},
      {"version 2", "rules:1: this Tine reads suppressions up to version 1"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    struct suppressions suppressions = {0};
    struct error error;
    write_text("rules", cases[i][0]);
    assert_false(suppressions_load(&suppressions, "rules", &error));
    assert_contains(error.message, cases[i][1]);
    suppressions_free(&suppressions);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {SCRATCH_TEST(matches_kinds_and_places),
                                     SCRATCH_TEST(matches_nothing_else),
                                     SCRATCH_TEST(errors_name_the_line)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
