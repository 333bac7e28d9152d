// tine replay: runs tests natively in batches, and says whether each did what was predicted.
#include "base/file.h"
#include "cli/replay/replayer.h"
#include "cli/signals.h"
#include "report/totals.h"

enum { BATCH_TESTS = 256, MAX_EXPLAINED = 5, MAX_SHOWN_BYTES = 4000 };

static const struct {
  const char *one, *many;
} descriptions[] = {
#define X(NAME, one, many) {one, many},
    AGREEMENTS(X)
#undef X
};

struct tally {
  struct terminal output;
  uint32_t counts[AGREEMENT_COUNT];
};

static void print_stream(struct terminal *output, const char *name, const byte_vector *bytes,
                         size_t limit) {
  if (!bytes->count)
    return;
  terminal_line(output, STYLE_STRONG, "  %s:", name);
  terminal_block(output, bytes->at, min_u64(bytes->count, limit));
}

static void print_judgement(const struct replayer *replayer, struct tally *tally, uint32_t number,
                            const struct judgement *judgement) {
  struct terminal *output = &tally->output;
  bool contradicted = judgement->agreement == AGREEMENT_CONTRADICTED;
  bool alone = replayer->subject.is_test;
  tally->counts[judgement->agreement]++;
  if (replayer->settings->quiet && !contradicted)
    return;
  char *name = alone ? xstrdup(replayer->subject.path) : test_file_name(number);
  enum style style = contradicted                             ? STYLE_BAD
                     : judgement->agreement <= AGREEMENT_FITS ? STYLE_GOOD
                                                              : STYLE_CAUTION;
  terminal_print(output, STYLE_PLAIN, "%s: ", file_base_name(name));
  terminal_print(output, style, "%s", descriptions[judgement->agreement].one);
  if (judgement->reason.count)
    terminal_print(output, STYLE_PLAIN, ": %s", (const char *)judgement->reason.at);
  terminal_end_line(output);
  free(name);
  if (alone)
    print_stream(output, "standard output", &judgement->result.output, SIZE_MAX);
  if (alone || (contradicted && tally->counts[AGREEMENT_CONTRADICTED] <= MAX_EXPLAINED))
    print_stream(output, "standard error", &judgement->result.errors,
                 alone ? SIZE_MAX : MAX_SHOWN_BYTES);
}

// A test with no prediction could run for ever, so in a whole run it stops once it has been seen to
// fit, unless the user's own program or sanitizers are there to watch it.
static bool stops_when_it_fits(const struct replayer *replayer, const struct test_record *test) {
  return test->outcome != OUTCOME_EXIT && !replayer->subject.is_test &&
         !replayer->settings->native && !replayer->settings->sanitize;
}

struct batch {
  uint32_t first;
  VECTOR(struct stored_test) tests;
  result_vector results; // one for each test that reaches no finding
};

static bool run_batch(struct replayer *replayer, struct batch *batch, struct error *error) {
  struct build build = {.kind = replayer->settings->sanitize ? BUILD_CHOSEN : BUILD_PLAIN};
  byte_vector jobs = {0};
  size_t count = 0;
  bool ran = true;
  for (uint32_t i = 0; ran && i < BATCH_TESTS && i <= replayer->subject.last - batch->first; i++) {
    VECTOR_PUSH(batch->tests, (struct stored_test){0});
    struct stored_test *test = &VECTOR_LAST(batch->tests);
    ran = subject_read_test(&replayer->subject, batch->first + i, test, error);
    if (!ran || subject_finding(&replayer->subject, &test->record))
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

static bool judge_batch(struct replayer *replayer, struct batch *batch, struct tally *tally,
                        struct error *error) {
  bool ran = true;
  for (uint32_t i = 0, compared = 0; ran && i < batch->tests.count; i++) {
    const struct stored_test *test = &batch->tests.at[i];
    const struct stored_finding *finding = subject_finding(&replayer->subject, &test->record);
    struct judgement judgement = {0};
    if (finding) {
      bool repeat = finding->record.test != batch->first + i;
      ran = confirm_finding(replayer, test, &finding->record, repeat, &judgement, error);
    } else {
      judgement.result = batch->results.at[compared];
      batch->results.at[compared++] = (struct process_result){0};
      compare_test(replayer, &test->record, &judgement);
    }
    if (ran)
      print_judgement(replayer, tally, batch->first + i, &judgement);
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

static void print_tally(struct tally *tally, uint32_t total) {
  const char *separator = ":";
  terminal_print(&tally->output, STYLE_STRONG, "%u test%s", total, plural(total));
  for (enum agreement agreement = 0; agreement < AGREEMENT_COUNT; agreement++)
    if (tally->counts[agreement]) {
      terminal_print(&tally->output, STYLE_STRONG, "%s %u %s", separator, tally->counts[agreement],
                     descriptions[agreement].many);
      separator = ",";
    }
  terminal_end_line(&tally->output);
}

static enum exit_status replay_all(struct replayer *replayer, struct error *error) {
  struct tally tally = {.output = terminal_open(stdout)};
  const struct subject *subject = &replayer->subject;
  for (uint64_t first = subject->first; first <= subject->last; first += BATCH_TESTS) {
    struct batch batch = {.first = (uint32_t)first};
    bool ran = run_batch(replayer, &batch, error) && judge_batch(replayer, &batch, &tally, error);
    free_batch(&batch);
    if (!ran)
      return STATUS_BAD_INPUT;
  }
  if (!subject->is_test && !replayer->settings->quiet)
    print_tally(&tally, subject->last);
  return tally.counts[AGREEMENT_CONTRADICTED] ? STATUS_FINDINGS : STATUS_CLEAN;
}

static enum exit_status debug_one(struct replayer *replayer, struct error *error) {
  struct stored_test test;
  bool ran = subject_read_test(&replayer->subject, replayer->subject.first, &test, error) &&
             debug_test(replayer, &test, error);
  stored_test_free(&test);
  return ran ? STATUS_CLEAN : STATUS_BAD_INPUT;
}

static void warn_of_changes(const struct replayer *replayer, struct terminal *messages) {
  const char *changed =
      replayer->settings->native ? NULL : stored_run_changed_input(replayer->subject.run);
  if (!changed || !file_exists(changed))
    return;
  char *text = xformat("%s has changed since the run, so its predictions may not hold", changed);
  terminal_message(messages, STYLE_CAUTION, "warning", text);
  free(text);
}

enum exit_status command_replay(const struct settings *settings, struct terminal *messages,
                                struct error *error) {
  const atomic_int *stop = signals_catch_stop(); // so that the scratch folder is removed
  struct replayer replayer;
  enum exit_status status = STATUS_BAD_INPUT;
  if (replayer_open(&replayer, settings, stop, error)) {
    warn_of_changes(&replayer, messages);
    status = settings->gdb ? debug_one(&replayer, error) : replay_all(&replayer, error);
  }
  replayer_close(&replayer);
  if (!*stop)
    return status;
  fail(error, "the replay was interrupted");
  return STATUS_TINE_FAILED;
}
