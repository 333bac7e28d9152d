// Turns what a search saw into findings and feedback. This waits until the search is over, since
// only then is each issue's smallest input known.
#include "base/system/file.h"
#include "languages/lc3/grading.h"
#include "report/totals.h"

#include <string.h>

static bool record_issue(struct grading *grading, const struct lc3_issue *issue,
                         struct error *error) {
  const struct lc3_task *task = grading->task;
  struct run_totals *totals = &grading->result.totals;
  VECTOR(struct input_record) inputs = {0};
  VECTOR_EACH (variable, task->variables)
    VECTOR_PUSH(inputs, (struct input_record){
                            variable->name,
                            {issue->input + lc3_input_offset(task, variable),
                             (size_t)variable->count * lc3_variable_grain(variable)},
                            names_adopt(&grading->session->names, lc3_variable_layout(variable))});
  struct test_record test = {.outcome = OUTCOME_FINDING,
                             .finding = (uint32_t)++totals->findings,
                             .inputs = inputs.at,
                             .input_count = inputs.count,
                             .standard_output = {issue->output->at, issue->output->count}};
  struct finding_record finding = {
      .kind = finding_kind_of(&lc3_finding_kinds, issue->kind),
      .place = {issue->word->source->path, grading->session->setup.directory, issue->routine,
                issue->word->line, 0},
      .message =
          names_adopt(&grading->session->names, xformat("%s: %s", issue->title, issue->message)),
      .test = (uint32_t)++totals->tests,
      .level = lc3_level_name(issue->level),
      .hint = issue->hint};
  if (issue->word->source != task->student) { // so that run.db does not quote it
    finding.place.file = file_base_name(finding.place.file);
    finding.place.directory = "/dev/null";
  }
  bool recorded = run_writer_add_test(grading->session->writer, &test, error) &&
                  run_writer_add_finding(grading->session->writer, &finding, error);
  VECTOR_FREE(inputs);
  return recorded;
}

static void assume(struct grading *grading, char *sentence) {
  VECTOR_PUSH(grading->assumptions, names_adopt(&grading->session->names, sentence));
}

static void adopt_result(struct grading *grading, const struct run_result *result) {
  const struct lc3_task *task = grading->task;
  for (size_t i = 0; i < result->loss_count; i++) {
    struct loss_record loss = result->losses[i];
    if (loss.reason == LOSS_MAX_TIME && grading->is_cut_short &&
        grading->session->settings->stop_on_finding)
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
  const struct settings *settings = grading->session->settings;
  feedback_print(grading->session->terminal, feedback);
  // An author who tries a program alone, with nothing to compare it by, needs no warning.
  if (grading->unchecked && (grading->task->gold || grading->task->inputs.count))
    terminal_message(grading->session->terminal, STYLE_CAUTION, "warning", grading->unchecked);
  if (!settings->quiet || status == STATUS_UNKNOWN) {
    totals_print_summary(grading->session->terminal, &grading->result, 0, feedback->folder);
    terminal_line(grading->session->terminal, STYLE_PLAIN,
                  "  for the student: %s/report.md and report.html", feedback->folder);
  }
  session_tell_resuming(grading->session, &grading->result);
  if (settings->stats)
    totals_print_counters(grading->session->terminal, &grading->result.totals);
}

bool lc3_finish(struct session *session, struct run_result *result, struct error *error) {
  struct grading *grading = session->own;
  adopt_result(grading, result);
  grading->issues = lc3_list_issues(grading->task, &grading->occurrences);
  VECTOR_EACH (issue, grading->issues)
    if (!record_issue(grading, issue, error))
      return false;
  *result = grading->result;
  return true;
}

enum exit_status lc3_conclude(struct session *session, const struct run_result *result,
                              struct error *error) {
  const struct grading *grading = session->own;
  struct feedback feedback = {grading->task, grading->issues, result,
                              run_writer_path(session->writer)};
  if (session->resumption)
    cases_remove(feedback.folder);
  if (!cases_write(&feedback, error) || !feedback_write(&feedback, error))
    return STATUS_TINE_FAILED;
  if (!check_assignment(grading, error))
    return STATUS_BAD_INPUT;
  bool is_unknown = session->settings->require_safe && result->loss_count;
  enum exit_status status = feedback.issues.count ? STATUS_FINDINGS
                            : is_unknown          ? STATUS_UNKNOWN
                                                  : STATUS_CLEAN;
  if (session->terminal)
    print_outcome(grading, &feedback, status);
  return status;
}
