// Runs tests natively in batches, and says whether each did what was predicted.
#include "base/text.h"
#include "replay/replayer.h"
#include "replay/results.h"
#include "report/diagnostic.h"

enum { BATCH_TESTS = 256 };

// A test with no prediction could run for ever, so in a whole run it stops once it has been seen to
// fit, unless the user's own program or sanitizers are there to watch it.
static bool stops_when_it_fits(const struct replayer *replayer, const struct test_record *test) {
  return test->outcome != OUTCOME_EXIT && !replayer->subject.is_test && !replayer->native.path &&
         !replayer->settings->sanitize;
}

struct batch {
  uint32_t first;
  VECTOR(struct stored_test) tests;
  result_vector results; // one for each test that can be run, and reaches no finding
};

// KLEE writes tests even for paths that end before the program's arguments are all made. Among many
// tests, one like that is passed over. `cause` says what it lacks.
static bool is_unusable(const struct replayer *replayer, const struct stored_test *test,
                        struct error *cause) {
  if (replayer->subject.is_test || test->record.outcome != OUTCOME_PARTIAL)
    return false;
  struct invocation invocation;
  bool read = invocation_read(test->ktest.arguments, &test->record, &invocation, cause);
  invocation_free(&invocation);
  return !read;
}

static bool run_batch(struct replayer *replayer, struct batch *batch, struct error *error) {
  struct build build = {.kind = replayer->settings->sanitize ? BUILD_CHOSEN : BUILD_PLAIN};
  byte_vector jobs = {0};
  size_t count = 0;
  bool ran = true;
  for (uint32_t i = 0; ran && i < BATCH_TESTS && i <= replayer->subject.last - batch->first; i++) {
    VECTOR_PUSH(batch->tests, (struct stored_test){0});
    struct stored_test *test = &VECTOR_LAST(batch->tests);
    ran = subject_read_test(&replayer->subject, batch->first + i, test, error);
    if (!ran || subject_finding(&replayer->subject, &test->record) ||
        is_for_engine(replayer, test) || is_unusable(replayer, test, error))
      continue;
    enum purpose purpose =
        stops_when_it_fits(replayer, &test->record) ? PURPOSE_FIT : PURPOSE_COMPARE;
    ran = replayer_add_job(replayer, test, build, purpose, &jobs, error);
    count++;
  }
  ran = ran && (!count || sandbox_run(&replayer->sandbox, &jobs, count, &batch->results, error));
  VECTOR_FREE(jobs);
  return ran;
}

// A whole program has no harness to fit, so what it did is all that can be said.
static void tell_ending(const struct replayer *replayer, const struct stored_test *test,
                        struct judgement *judgement) {
  if (judgement->agreement != AGREEMENT_FITS || stops_when_it_fits(replayer, &test->record) ||
      !invocation_has_options(test->ktest.arguments))
    return;
  text_append_format(&judgement->reason, "the program ");
  result_describe(&judgement->reason, &judgement->result);
}

static bool judge_batch(struct replayer *replayer, struct batch *batch, struct results *results,
                        struct error *error) {
  bool ran = true;
  for (uint32_t i = 0, compared = 0; ran && i < batch->tests.count; i++) {
    const struct stored_test *test = &batch->tests.at[i];
    const struct stored_finding *finding = subject_finding(&replayer->subject, &test->record);
    struct judgement judgement = {0};
    char *path = subject_test_path(&replayer->subject, batch->first + i);
    if (is_for_engine(replayer, test)) {
      ran = replay_in_engine(replayer, path, test, &judgement, error);
    } else if (finding) {
      bool repeat = finding->record.test != batch->first + i;
      ran = confirm_finding(replayer, test, &finding->record, repeat, &judgement, error);
    } else if (is_unusable(replayer, test, error)) {
      judgement =
          (struct judgement){.agreement = AGREEMENT_UNPREDICTABLE, .result.exit_status = -1};
      text_append_format(&judgement.reason, "it was not run, since %s", error->message);
    } else {
      judgement.result = batch->results.at[compared];
      batch->results.at[compared++] = (struct process_result){0};
      compare_test(replayer, test, &judgement);
      tell_ending(replayer, test, &judgement);
    }
    if (ran && results->alone && is_for_engine(replayer, test))
      diagnostic_print_schedule(&results->output, &test->record, SIZE_MAX);
    if (ran)
      results_add(results, path, &judgement);
    free(path);
    process_result_free(&judgement.result);
    VECTOR_FREE(judgement.reason);
  }
  fflush(stdout);
  return ran;
}

static void free_batch(struct batch *batch) {
  VECTOR_EACH (test, batch->tests)
    stored_test_free(test);
  VECTOR_EACH (result, batch->results)
    process_result_free(result);
  VECTOR_FREE(batch->tests);
  VECTOR_FREE(batch->results);
}

static enum exit_status replay_all(struct replayer *replayer, struct error *error) {
  const struct subject *subject = &replayer->subject;
  const char *gcov = replayer->settings->gcov;
  struct results results = results_new(replayer->settings, subject->is_test);
  bool ran = true;
  for (uint64_t first = subject->first; ran && first <= subject->last; first += BATCH_TESTS) {
    struct batch batch = {.first = (uint32_t)first};
    ran = run_batch(replayer, &batch, error) && judge_batch(replayer, &batch, &results, error);
    free_batch(&batch);
  }
  ran = ran && results_finish(&results, error) &&
        (!gcov || sandbox_export_counts(&replayer->sandbox, gcov, error));
  results_free(&results);
  if (!ran)
    return STATUS_BAD_INPUT;
  return results.counts[AGREEMENT_CONTRADICTED] ? STATUS_FINDINGS : STATUS_CLEAN;
}

static enum exit_status debug_one(struct replayer *replayer, struct error *error) {
  struct stored_test test;
  bool ran = subject_read_test(&replayer->subject, replayer->subject.first, &test, error) &&
             debug_test(replayer, &test, error);
  stored_test_free(&test);
  return ran ? STATUS_CLEAN : STATUS_BAD_INPUT;
}

enum exit_status replayer_run(struct replayer *replayer, struct error *error) {
  return replayer->settings->gdb ? debug_one(replayer, error) : replay_all(replayer, error);
}
