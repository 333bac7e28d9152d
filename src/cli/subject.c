// Tells a run from a test, and finds the run that a test belongs to.
#include "cli/subject.h"

#include "base/file.h"

bool subject_open(const struct settings *settings, struct subject *subject, struct error *error) {
  const string_vector *operands = &settings->operands;
  *subject = (struct subject){.path = operands->count ? operands->at[0] : "tine-last", .first = 1};
  if (operands->count > 1 || (!operands->count && !file_exists(subject->path)))
    return fail(error, "name one run folder or one .ktest file");
  subject->is_test = file_exists(subject->path) && !file_is_folder(subject->path);
  if (!subject->is_test) {
    subject->run = stored_run_open(subject->path, error);
    subject->last = subject->run ? subject->run->test_count : 0;
    return subject->run != NULL;
  }
  uint32_t number = 0;
  char *folder = stored_test_folder(subject->path, &number);
  subject->first = subject->last = folder ? number : 1;
  if (!folder)
    return true;
  subject->run = stored_run_open(folder, error);
  free(folder);
  return subject->run != NULL;
}

bool subject_read_test(const struct subject *subject, uint32_t number, struct stored_test *test,
                       struct error *error) {
  return subject->run ? stored_test_read(subject->run, number, test, error)
                      : stored_test_read_bare(subject->path, test, error);
}

const struct stored_finding *subject_finding(const struct subject *subject,
                                             const struct test_record *test) {
  bool reaches = test->outcome == OUTCOME_FINDING && test->finding;
  return reaches ? &subject->run->findings.at[test->finding - 1] : NULL;
}
