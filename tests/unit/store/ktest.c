// The .ktest format, byte for byte, and what is done with damaged files.
#include "store/files/ktest.h"

#include "base/system/file.h"
#include "store/support_scratch.h"

#include <string.h>

static const char sample[] = "KTEST\0\0\0\3"
                             "\0\0\0\1\0\0\0\4a.bc"
                             "\0\0\0\0\0\0\0\0"
                             "\0\0\0\2"
                             "\0\0\0\1x\0\0\0\2\1\0"
                             "\0\0\0\7unnamed\0\0\0\1\xff";

static bool read_bytes(const void *bytes, size_t count, struct ktest *test, struct error *error) {
  assert_true(file_write("t.ktest", bytes, count, error));
  return ktest_read("t.ktest", test, error);
}

static void encodes_what_klee_reads(void **state) {
  (void)state;
  const char *arguments[] = {"a.bc"};
  const struct input_record inputs[] = {{"x", {(const uint8_t *)"\1", 2}, ""},
                                        {"empty", {NULL, 0}, ""},
                                        {"", {(const uint8_t *)"\xff", 1}, ""}};
  byte_vector file = {0};
  ktest_encode(&file, (string_vector){arguments, 1, 1}, inputs, COUNT_OF(inputs));
  assert_int_equal(file.count, sizeof sample - 1);
  assert_memory_equal(file.at, sample, file.count);
  VECTOR_FREE(file);
}

static void reads_arguments_and_inputs(void **state) {
  (void)state;
  struct ktest test;
  struct error error;
  assert_true(read_bytes(sample, sizeof sample - 1, &test, &error));
  assert_int_equal(test.arguments.count, 1);
  assert_string_equal(test.arguments.at[0], "a.bc");
  assert_int_equal(test.inputs.count, 2);
  assert_string_equal(test.inputs.at[0].name, "x");
  assert_int_equal(test.inputs.at[0].bytes.count, 2);
  assert_int_equal(test.inputs.at[1].bytes.at[0], 0xFF);
  ktest_free(&test);
}

static void reads_the_oldest_version(void **state) {
  (void)state;
  static const char old[] = "BOUT\n\0\0\0\1\0\0\0\0\0\0\0\1\0\0\0\1x\0\0\0\1\7";
  struct ktest test;
  struct error error;
  assert_true(read_bytes(old, sizeof old - 1, &test, &error));
  assert_int_equal(test.inputs.at[0].bytes.at[0], 7);
  ktest_free(&test);
}

static void refuses_every_truncation(void **state) {
  (void)state;
  for (size_t count = 0; count < sizeof sample - 1; count++) {
    struct ktest test;
    struct error error;
    assert_false(read_bytes(sample, count, &test, &error));
    assert_contains(error.message, count < strlen("KTEST") ? "not a .ktest" : "truncated");
    ktest_free(&test);
  }
}

static void refuses_huge_counts_and_new_versions(void **state) {
  (void)state;
  struct ktest test;
  struct error error;
  assert_false(read_bytes("KTEST\0\0\0\3\xff\xff\xff\xff", 13, &test, &error));
  assert_contains(error.message, "truncated");
  ktest_free(&test);
  assert_false(read_bytes("KTEST\0\0\0\4", 9, &test, &error));
  assert_contains(error.message, "version 4");
  ktest_free(&test);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(encodes_what_klee_reads), SCRATCH_TEST(reads_arguments_and_inputs),
      SCRATCH_TEST(reads_the_oldest_version), SCRATCH_TEST(refuses_every_truncation),
      SCRATCH_TEST(refuses_huge_counts_and_new_versions)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
