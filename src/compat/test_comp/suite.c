#include "compat/test_comp/suite.h"

#include "base/system/file.h"
#include "compat/test_comp/property.h"
#include "compat/test_comp/xml.h"

#include <errno.h>
#include <sha2.h>
#include <string.h>

static const char FORMAT_VERSION[] = "1.1";

// Takes the text over.
static void write_file(struct suite *suite, const char *name, char *text) {
  char *path = file_join(suite->folder, name);
  suite->failed = suite->failed || !file_write(path, text, strlen(text), &suite->cause);
  free(path);
  free(text);
}

void suite_start(struct suite *suite, const char *run_folder, const struct run_setup *setup,
                 const char *program, const char *property) {
  char hash[SHA256_DIGEST_STRING_LENGTH] = "";
  suite->folder = file_join(run_folder, "test-suite");
  suite->failed = !file_make_folder(suite->folder, &suite->cause) ||
                  !(SHA256File(program, hash) ||
                    fail(&suite->cause, "cannot read %s: %s", program, strerror(errno)));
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
