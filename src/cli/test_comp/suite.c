#include "cli/test_comp/suite.h"

#include "base/file.h"
#include "base/process.h"
#include "cli/test_comp/property.h"
#include "cli/test_comp/xml.h"

#include <string.h>

static const char FORMAT_VERSION[] = "1.1";

enum { HASH_DIGITS = 64 };

// Takes the text over.
static void write_file(struct suite *suite, const char *name, char *text) {
  char *path = file_join(suite->folder, name);
  suite->failed = suite->failed || !file_write(path, text, strlen(text), &suite->cause);
  free(path);
  free(text);
}

// One run of Coreutils' program costs less than loading a library in every run of Tine.
static bool hash_file(const char *path, char hash[HASH_DIGITS + 1], struct error *error) {
  struct process_options options = {
      .arguments = (const char *[]){"sha256sum", NULL}, .input = path, .capture_output = true};
  struct process_result result;
  if (!process_run(&options, &result, error))
    return false;
  bool hashed = result.exit_status == 0 && result.output.count > HASH_DIGITS;
  if (hashed)
    memcpy(hash, result.output.at, HASH_DIGITS);
  process_result_free(&result);
  return hashed || fail(error, "sha256sum cannot read %s", path);
}

void suite_start(struct suite *suite, const char *run_folder, const struct run_setup *setup,
                 const char *program, const char *property) {
  char hash[HASH_DIGITS + 1] = "";
  suite->folder = file_join(run_folder, "test-suite");
  suite->failed =
      !file_make_folder(suite->folder, &suite->cause) || !hash_file(program, hash, &suite->cause);
  struct xml_metadata metadata = {.specification = property ? property : PROPERTY_BRANCHES,
                                  .program = program,
                                  .hash = hash,
                                  .entry = setup->entry,
                                  .pointer_bytes = setup->pointer_bytes};
  write_file(suite, "metadata.xml", xml_metadata(FORMAT_VERSION, &metadata));
}

void suite_add_test(struct suite *suite, uint32_t number, const struct test_record *test) {
  if (!suite->folder)
    return;
  char *name = xformat("test%06u.xml", number);
  bool covers_error = test->finding && map_find(&suite->errors, test->finding);
  write_file(suite, name, xml_test(FORMAT_VERSION, test, covers_error));
  free(name);
}

bool finding_is_task_error(const struct finding_record *finding) {
  return finding->stack_count && finding->stack[0].in_runtime &&
         strcmp(finding->stack[0].place.function, "__tine_reach_error") == 0;
}

void suite_add_finding(struct suite *suite, const struct finding_record *finding,
                       const struct test_record *test) {
  if (!finding_is_task_error(finding))
    return;
  map_put(&suite->errors, test->finding, true);
  suite_add_test(suite, finding->test, test);
}

bool suite_check(const struct suite *suite, struct error *error) {
  return !suite->failed || fail(error, "%s", suite->cause.message);
}

void suite_free(struct suite *suite) {
  free(suite->folder);
  map_free(&suite->errors);
}
