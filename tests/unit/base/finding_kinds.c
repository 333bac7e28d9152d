// Registered kinds of finding: their names, their sets and their stored form.
#include "base/finding_kinds.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const struct kind_row twins[] = {{.name = "abort", .goes_on = true}, {.name = "uncaught"}};
static const struct kind_row many[] = {[0 ... 99] = {.name = "spare"}, {.name = "last"}};
REGISTER_FINDING_KINDS(first, twins, .frontend = "first");
REGISTER_FINDING_KINDS(common, many);
REGISTER_FINDING_KINDS(second, twins, .frontend = "second");

static enum finding_kind named(const char *frontend, const char *name) {
  enum finding_kind kind;
  return finding_kind_named(frontend, name, &kind) ? kind : MOST_FINDING_KINDS;
}

static void a_name_depends_on_the_front_end(void **state) {
  (void)state;
  assert_int_equal(named(NULL, "abort"), FINDING_ABORT);
  assert_int_equal(named("third", "abort"), FINDING_ABORT);
  assert_int_equal(named("first", "abort"), finding_kind_of(&first, 0));
  assert_int_equal(named("second", "uncaught"), finding_kind_of(&second, 1));
  assert_int_equal(named("second", "last"), finding_kind_of(&common, 100));
  assert_int_equal(named("third", "uncaught"), MOST_FINDING_KINDS);
  assert_true(finding_kind_goes_on(named("first", "abort")));
  assert_false(finding_kind_goes_on(FINDING_ABORT));
}

static void a_front_end_s_kind_hides_a_common_one(void **state) {
  (void)state;
  finding_set met =
      finding_set_common(finding_set_matching("ab*"), finding_set_of_frontend("second"));
  assert_memory_equal(met.words, finding_set_of(finding_kind_of(&second, 0)).words, sizeof met);
}

static void every_kind_is_stored_and_read_back(void **state) {
  (void)state;
  assert_int_equal(finding_kind_count(), CORE_KIND_COUNT + COUNT_OF(many) + 2 * COUNT_OF(twins));
  finding_set set = finding_set_without(finding_set_matching("*"), finding_set_matching("spare"));
  byte_vector bytes = {0};
  finding_set_put(&bytes, set);
  struct wire wire = wire_of(&bytes);
  assert_memory_equal(finding_set_get(&wire).words, set.words, sizeof set);
  assert_false(wire.failed || wire_left(&wire));
  bytes.at[bytes.count - 3] = '?'; // in the last name
  wire = wire_of(&bytes);
  finding_set_get(&wire);
  assert_true(wire.failed);
  VECTOR_FREE(bytes);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_name_depends_on_the_front_end),
                                     cmocka_unit_test(a_front_end_s_kind_hides_a_common_one),
                                     cmocka_unit_test(every_kind_is_stored_and_read_back)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
