// Explores one submission. Its issues become findings when the run is over, since only then is each
// one's smallest input known.
#include "base/system/clock.h"
#include "base/system/file.h"
#include "cli/lc3/lc3.h"
#include "command/signals.h"
#include "frontends/lc3/lower/lower.h"
#include "report/lc3/feedback.h"
#include "report/totals.h"

#include <string.h>

enum { USUAL_SECONDS = 60 };

struct grading {
  const struct settings *settings;
  const struct lc3_task *task;
  struct terminal *terminal;
  struct run_setup setup;
  struct run_writer *writer;
  struct occurrences occurrences;
  double deadline, progress_printed_at;
  uint64_t issues_seen;
  bool is_cut_short; // an issue has brought the deadline forward
  const char *unchecked;
  struct run_result result;
  VECTOR(struct loss_record) losses;
  string_vector assumptions;
  struct names names;
};

double lc3_time_limit(const struct settings *settings) {
  return settings->max_seconds > 0 ? settings->max_seconds : USUAL_SECONDS;
}

static void on_first_occurrence(void *context, uint64_t event) {
  struct grading *grading = context;
  const struct settings *settings = grading->settings;
  enum lc3_level level = lc3_event_level(grading->task, event);
  grading->issues_seen += level != LC3_NONE;
  if (level < (settings->stop_on_finding ? LC3_WARNING : LC3_ERROR))
    return;
  double left = settings->stop_on_finding ? 0 : settings->lc3.seconds_after_error;
  if (clock_seconds() + left >= grading->deadline)
    return;
  grading->deadline = clock_seconds() + left;
  grading->is_cut_short = true;
  signals_stop_after(left);
}

static bool is_suppressed(void *context, enum finding_kind kind, const struct place *place) {
  (void)context, (void)kind, (void)place;
  return false;
}

// The lowering makes every access in bounds, and leaves no bit unset.
static bool on_finding(void *context, const struct finding_record *finding,
                       const struct test_record *test) {
  (void)context, (void)finding, (void)test;
  abort();
}

static void on_progress(void *context, const struct run_totals *totals) {
  struct grading *grading = context;
  struct run_totals shown = *totals;
  shown.findings = grading->issues_seen;
  if (grading->terminal && !grading->settings->quiet)
    totals_print_progress(grading->terminal, &shown, &grading->progress_printed_at);
}

static void on_message(void *context, const struct place *place, const char *text) {
  const struct grading *grading = context;
  (void)place;
  if (grading->terminal && !grading->settings->quiet)
    terminal_message(grading->terminal, STYLE_CAUTION, "warning", text);
}

static bool record_issue(struct grading *grading, const struct lc3_issue *issue,
                         struct error *error) {
  const struct lc3_task *task = grading->task;
  struct run_totals *totals = &grading->result.totals;
  VECTOR(struct input_record) inputs = {0};
  VECTOR_EACH (variable, task->variables)
    VECTOR_PUSH(inputs,
                (struct input_record){variable->name,
                                      {issue->input + lc3_input_offset(task, variable),
                                       (size_t)variable->count * lc3_variable_grain(variable)},
                                      names_adopt(&grading->names, lc3_variable_layout(variable))});
  struct test_record test = {.outcome = OUTCOME_FINDING,
                             .finding = (uint32_t)++totals->findings,
                             .inputs = inputs.at,
                             .input_count = inputs.count,
                             .standard_output = {issue->output->at, issue->output->count}};
  struct finding_record finding = {
      .kind = FINDING_FIRST_LC3 + issue->kind,
      .place = {issue->word->source->path, grading->setup.directory, issue->routine,
                issue->word->line, 0},
      .message = names_adopt(&grading->names, xformat("%s: %s", issue->title, issue->message)),
      .test = (uint32_t)++totals->tests,
      .level = lc3_level_name(issue->level),
      .hint = issue->hint};
  if (issue->word->source != task->student) { // so that run.db does not quote it
    finding.place.file = file_base_name(finding.place.file);
    finding.place.directory = "/dev/null";
  }
  bool recorded = run_writer_add_test(grading->writer, &test, error) &&
                  run_writer_add_finding(grading->writer, &finding, error);
  VECTOR_FREE(inputs);
  return recorded;
}

static void assume(struct grading *grading, char *sentence) {
  VECTOR_PUSH(grading->assumptions, names_adopt(&grading->names, sentence));
}

static void adopt_result(struct grading *grading, const struct run_result *result) {
  const struct lc3_task *task = grading->task;
  for (size_t i = 0; i < result->loss_count; i++) {
    struct loss_record loss = result->losses[i];
    if (loss.reason == LOSS_MAX_TIME && grading->is_cut_short && grading->settings->stop_on_finding)
      loss.reason = LOSS_STOP_ON_FINDING;
    else if (loss.reason == LOSS_MAX_TIME && grading->is_cut_short)
      loss.detail = "that of --time-after-error";
    VECTOR_PUSH(grading->losses, loss);
  }
  if (!task->gold)
    grading->unchecked = "there is no gold program, so results are not checked";
  else if (!result->loss_count && lc3_compared_nothing(&grading->occurrences))
    grading->unchecked = "the gold program leaves nothing that a CHECK annotation or the output "
                         "compares, so results are not checked";
  if (grading->unchecked)
    assume(grading, xstrdup(grading->unchecked));
  if (!task->variables.count)
    assume(grading, xstrdup("the assignment declares no input, so the program was run just once"));
  if (lc3_task_keys(task))
    assume(grading, xformat("at most %u keys are typed, each printable or a newline",
                            lc3_task_keys(task)->count));
  VECTOR_EACH (rule, task->rules)
    if (rule->level == LC3_NONE)
      assume(grading, xformat("%s is not checked", rule->name));
  grading->result = *result;
  grading->result.losses = grading->losses.at;
  grading->result.assumptions = grading->assumptions.at;
  grading->result.assumption_count = grading->assumptions.count;
}

// False if the run shows that the assignment itself is wrong.
static bool check_assignment(const struct grading *grading, struct error *error) {
  enum lc3_kind kind = 0;
  const struct occurrence *failure = lc3_gold_failure(&grading->occurrences, &kind);
  if (failure) {
    struct lc3_record record;
    memcpy(&record, failure->ranges.at[RANGE_RECORD].at, sizeof record);
    char *input = lc3_describe_input(grading->task, failure->input.at, record.keys_read);
    fail(error, "the gold program fails with %s%s%.600s; to see where, run it as the student's",
         lc3_kind_row(kind)->name, *input ? " on " : "", input);
    free(input);
    return false;
  }
  VECTOR_EACH (loss, grading->losses)
    if (loss->reason == LOSS_NO_PATH && !grading->result.totals.findings)
      return fail(error, "no input meets all the constraints%s",
                  lc3_task_keys(grading->task) ? " and ends within the keys that can be typed; "
                                                 "raise --max-keys, or the size of KEYBOARD"
                                               : "");
  return true;
}

static void print_outcome(const struct grading *grading, const struct feedback *feedback,
                          enum exit_status status) {
  const struct settings *settings = grading->settings;
  feedback_print(grading->terminal, feedback);
  // An author who tries a program alone, with nothing to compare it by, needs no warning.
  if (grading->unchecked && (grading->task->gold || grading->task->inputs.count))
    terminal_message(grading->terminal, STYLE_CAUTION, "warning", grading->unchecked);
  if (!settings->quiet || status == STATUS_UNKNOWN) {
    totals_print_summary(grading->terminal, &grading->result, 0, feedback->folder);
    terminal_line(grading->terminal, STYLE_PLAIN, "  for the student: %s/report.md and report.html",
                  feedback->folder);
  }
  if (settings->stats)
    totals_print_counters(grading->terminal, &grading->result.totals);
}

static enum exit_status conclude(struct grading *grading, struct error *error) {
  struct feedback feedback = {grading->task, lc3_list_issues(grading->task, &grading->occurrences),
                              &grading->result, run_writer_path(grading->writer)};
  bool written = true;
  VECTOR_EACH (issue, feedback.issues)
    written = written && record_issue(grading, issue, error);
  written = written && run_writer_finish(grading->writer, &grading->result, error) &&
            cases_write(&feedback, error) && feedback_write(&feedback, error);
  bool is_unknown = grading->settings->require_safe && grading->result.loss_count;
  enum exit_status status = !written                            ? STATUS_TINE_FAILED
                            : !check_assignment(grading, error) ? STATUS_BAD_INPUT
                            : feedback.issues.count             ? STATUS_FINDINGS
                            : is_unknown                        ? STATUS_UNKNOWN
                                                                : STATUS_CLEAN;
  if (grading->terminal && status != STATUS_TINE_FAILED && status != STATUS_BAD_INPUT)
    print_outcome(grading, &feedback, status);
  lc3_issues_free(&feedback.issues);
  return status;
}

static enum exit_status explore(struct grading *grading, double started, struct error *error) {
  struct explore_options options = grading->settings->explore;
  options.exact = true;
  options.started = started;
  options.arguments = grading->setup.arguments;
  options.occurrences = &grading->occurrences;
  options.solver.stop = signals_catch_stop();
  signals_stop_after(grading->deadline - clock_seconds());
  struct explore_observer observer = {.context = grading,
                                      .suppressed = is_suppressed,
                                      .finding = on_finding,
                                      .progress = on_progress,
                                      .message = on_message};
  struct terms *terms = terms_new();
  struct program *program = lc3_lower(grading->task, terms);
  struct run *run = run_new(program, &options, &observer, grading->writer);
  const struct run_result *result = run_explore(run, NULL, error);
  if (result)
    adopt_result(grading, result);
  enum exit_status status = result ? conclude(grading, error) : STATUS_TINE_FAILED;
#ifdef TINE_SANITIZED // as for any run, exiting frees the engine faster
  run_free(run);
  program_free(program);
  terms_free(terms);
#endif
  return status;
}

// Students may be given the whole folder, so it does not even name the gold program.
enum exit_status lc3_grade(const struct settings *settings, const struct lc3_task *task,
                           const char *out, double started, struct terminal *messages,
                           const char **unchecked, struct error *error) {
  struct grading grading = {.settings = settings,
                            .task = task,
                            .terminal = messages,
                            .occurrences = {.on_first = on_first_occurrence, .context = &grading},
                            .deadline = started + lc3_time_limit(settings)};
  struct run_setup *setup = &grading.setup;
  *setup = (struct run_setup){.directory = names_adopt(&grading.names, file_absolute("")),
                              .pointer_bytes = sizeof(uint16_t),
                              .no_profile = settings->explore.no_profile};
  VECTOR_PUSH(setup->inputs, names_adopt(&grading.names, file_absolute(task->student->path)));
  VECTOR_PUSH(setup->arguments, task->student->path);
  grading.writer = run_writer_new(out, setup, error);
  enum exit_status status = grading.writer ? explore(&grading, started, error) : STATUS_BAD_INPUT;
  *unchecked = grading.unchecked;
  if (grading.writer)
    run_writer_free(grading.writer);
  VECTOR_FREE(setup->inputs);
  VECTOR_FREE(setup->arguments);
  VECTOR_FREE(grading.losses);
  VECTOR_FREE(grading.assumptions);
  occurrences_free(&grading.occurrences);
  names_free(&grading.names);
  return status;
}
