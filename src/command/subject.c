// Tells a run from a test, and finds the run that a test belongs to.
#include "command/subject.h"

#include "base/system/file.h"
#include "frontends/table.h"

static bool find_tests(const struct settings *settings, struct subject *subject,
                       struct error *error) {
  const string_vector *operands = &settings->operands;
  *subject = (struct subject){.path = operands->count ? operands->at[0] : "tine-last", .first = 1};
  if (operands->count > 1 || (!operands->count && !file_exists(subject->path)))
    return fail(error, "name one run folder or one .ktest file");
  subject->is_test = file_exists(subject->path) && !file_is_folder(subject->path);
  if (!subject->is_test && !is_run_folder(subject->path))
    ktest_list(subject->path, &subject->loose_tests);
  subject->last = (uint32_t)subject->loose_tests.count;
  if (subject->last)
    return true;
  if (!subject->is_test) {
    subject->run = stored_run_open(subject->path, error);
    subject->last = subject->run ? subject->run->test_count : 0;
    return subject->run != NULL;
  }
  uint32_t number = 0;
  char *folder = stored_test_folder(subject->path, &number);
  subject->first = subject->last = folder ? number : 1;
  if (!folder) {
    VECTOR_PUSH(subject->loose_tests, xstrdup(subject->path));
    return true;
  }
  subject->run = stored_run_open(folder, error);
  free(folder);
  return subject->run != NULL;
}

bool subject_open(const struct settings *settings, struct subject *subject, struct error *error) {
  return find_tests(settings, subject, error) &&
         (subject->frontend = frontend_of_run(subject->run ? &subject->run->setup : NULL, error));
}

struct stored_run *subject_open_run(const struct settings *settings, struct error *error) {
  const string_vector *operands = &settings->operands;
  const char *path = operands->count ? operands->at[0] : "tine-last";
  if (operands->count == 1 || (!operands->count && file_exists(path)))
    return stored_run_open(path, error);
  fail(error, "name one run folder");
  return NULL;
}

void subject_close(struct subject *subject) {
  stored_run_free(subject->run);
  VECTOR_EACH (path, subject->loose_tests)
    free((void *)*path);
  VECTOR_FREE(subject->loose_tests);
}

char *subject_test_path(const struct subject *subject, uint32_t number) {
  if (subject->is_test || !subject->run)
    return xstrdup(subject->is_test ? subject->path : subject->loose_tests.at[number - 1]);
  char *name = test_file_name(subject->run->setup.flat, number);
  char *path = file_join(subject->path, name);
  free(name);
  return path;
}

bool subject_read_test(const struct subject *subject, uint32_t number, struct stored_test *test,
                       struct error *error) {
  return subject->run ? stored_test_read(subject->run, number, test, error)
                      : stored_test_read_bare(subject->loose_tests.at[number - 1], test, error);
}

const struct stored_finding *subject_finding(const struct subject *subject,
                                             const struct test_record *test) {
  bool reaches = test->outcome == OUTCOME_FINDING && test->finding;
  return reaches ? &subject->run->findings.at[test->finding - 1] : NULL;
}
