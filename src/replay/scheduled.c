// Replays a test that has a schedule. No native run can be made to keep to one, so the engine runs
// the program again on the test's concrete inputs.
#include "base/system/file.h"
#include "base/text.h"
#include "command/machine.h"
#include "replay/replayer.h"

#include <string.h>

bool is_for_engine(const struct replayer *replayer, const struct stored_test *test) {
  const struct settings *settings = replayer->settings;
  return test_schedule(&test->record) && replayer->subject.run &&
         replayer->subject.run->setup.command.count && !replayer->subject.run->setup.flat &&
         !settings->native && !settings->gcov && !settings->sanitize;
}

static bool is_about_search(const char *word) {
  static const char *const names[] = {"--jobs",         "--seeds", "--afl-sync", "--target",
                                      "--search",       "--tests", "--baseline", "--dump-ir",
                                      "--dump-queries", "--follow"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (text_starts_with(word, names[i]) && strcspn(word, "=") == strlen(names[i]))
      return true;
  return false;
}

static bool follow(const struct replayer *replayer, const char *test, const char *folder,
                   struct process_result *result, struct error *error) {
  const struct run_setup *setup = &replayer->subject.run->setup;
  char *self = machine_executable(), *path = file_absolute(test);
  const char *const first[] = {self,    "run",  "--follow",    path,
                               "--out", folder, "--tests=all", "--quiet"};
  string_vector words = {0};
  for (size_t i = 0; i < COUNT_OF(first); i++)
    VECTOR_PUSH(words, first[i]);
  bool has_ended = false;
  VECTOR_EACH (word, setup->command) {
    has_ended |= strcmp(*word, "--") == 0;
    if (has_ended || !is_about_search(*word))
      VECTOR_PUSH(words, *word);
  }
  VECTOR_PUSH(words, NULL);
  bool ran = process_run(&(struct process_options){.arguments = words.at,
                                                   .directory = setup->directory,
                                                   .capture_output = true,
                                                   .capture_errors = true,
                                                   .max_seconds = replayer->settings->test_seconds,
                                                   .stop = replayer->sandbox.stop},
                         result, error);
  VECTOR_FREE(words);
  free(path);
  free(self);
  return ran;
}

static bool has_finding(const struct stored_run *run, const struct finding_record *wanted) {
  VECTOR_EACH (found, run->findings)
    if (found->record.kind == wanted->kind && found->record.place.line == wanted->place.line &&
        strcmp(found->record.place.file, wanted->place.file) == 0)
      return true;
  return false;
}

// A failing allocation forks, so there may be several ends.
static bool has_ending(const struct stored_run *run, const struct test_record *wanted,
                       struct process_result *result) {
  bool is_found = false;
  for (uint32_t number = 1; number <= run->test_count && !is_found; number++) {
    struct stored_test test;
    if (stored_test_read(run, number, &test, &(struct error){""})) {
      struct bytes output = test.record.standard_output;
      is_found =
          test.record.outcome == wanted->outcome &&
          test.record.exit_status == wanted->exit_status &&
          output.count == wanted->standard_output.count &&
          (!output.count || memcmp(output.at, wanted->standard_output.at, output.count) == 0);
      result->output.count = result->errors.count = 0;
      text_append(&result->output, output.at, output.count);
      text_append(&result->errors, test.record.standard_error.at, test.record.standard_error.count);
      result->exit_status = test.record.outcome == OUTCOME_EXIT ? test.record.exit_status : -1;
    }
    stored_test_free(&test);
  }
  return is_found;
}

static void judge(const struct stored_run *run, const struct test_record *test,
                  const struct stored_finding *finding, struct judgement *judgement) {
  bool ends_alike = has_ending(run, test, &judgement->result);
  bool agrees = finding ? has_finding(run, &finding->record) : ends_alike;
  judgement->agreement = !finding && test->outcome != OUTCOME_EXIT ? AGREEMENT_FITS
                         : !agrees                                 ? AGREEMENT_CONTRADICTED
                         : finding                                 ? AGREEMENT_CONFIRMED
                                                                   : AGREEMENT_AS_PREDICTED;
  text_append_format(&judgement->reason, judgement->agreement == AGREEMENT_CONTRADICTED
                                             ? "its schedule leads elsewhere in the engine"
                                             : "by the engine, in its schedule");
}

bool replay_in_engine(struct replayer *replayer, const char *path, const struct stored_test *test,
                      struct judgement *judgement, struct error *error) {
  char *folder = xformat("%s/followed-%s", replayer->sandbox.scratch, file_base_name(path));
  bool ran = follow(replayer, path, folder, &judgement->result, error);
  struct stored_run *run = NULL;
  if (ran && judgement->result.timed_out) {
    judgement->agreement = AGREEMENT_UNPREDICTABLE;
    text_append_format(&judgement->reason, "the engine needs longer than --max-test-time");
  } else if (ran && (unsigned)judgement->result.exit_status > STATUS_FINDINGS) {
    ran = fail(error, "the engine cannot run %s again: %s", path,
               (const char *)judgement->result.errors.at);
  } else if (ran) {
    run = stored_run_open(folder, error);
    ran = run;
  }
  if (run)
    judge(run, &test->record, subject_finding(&replayer->subject, &test->record), judgement);
  stored_run_free(run);
  free(folder);
  return ran;
}
