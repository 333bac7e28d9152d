// Confirms a finding natively, or says why that cannot be done.
#include "base/file.h"
#include "base/text.h"
#include "cli/replay/evidence.h"
#include "cli/replay/replayer.h"
#include "cli/replay/versions.h"
#include "cli/test_comp/suite.h"
#include "report/diagnostic.h"

#include <string.h>

struct trial {
  struct replayer *replayer;
  const struct stored_test *test;
  const struct finding_record *finding;
  bool repeat, kind_only;
  result_vector results;                // in the order that they were run
  size_t result_number[BUILD_COUNT][2]; // from 1; 0 for a build that has not been run
};

static bool can_try(const struct replayer *replayer, const struct evidence *evidence) {
  if (replayer->native.path || !replayer->subject.run)
    return true;
  bool needs_memory = evidence->build == BUILD_MEMORY || evidence->build == BUILD_MEMORY_EAGER;
  return !evidence->last_resort &&
         !(needs_memory && replayer->subject.run->setup.pointer_bytes == 4);
}

// The test's run on that build, made if need be; NULL on failure.
static struct process_result *result_on(struct trial *trial, struct build build,
                                        struct error *error) {
  if (trial->replayer->settings->native)
    build = (struct build){BUILD_PLAIN, false};
  size_t *number = &trial->result_number[build.kind][build.unoptimised];
  if (!*number) {
    byte_vector job = {0};
    enum purpose purpose = trial->kind_only ? PURPOSE_CONFIRM_KIND : PURPOSE_CONFIRM;
    bool ran = replayer_add_job(trial->replayer, trial->test, build, purpose, &job, error) &&
               sandbox_run(&trial->replayer->sandbox, &job, 1, &trial->results, error);
    VECTOR_FREE(job);
    if (!ran)
      return NULL;
    *number = trial->results.count;
  }
  return &trial->results.at[*number - 1];
}

// Appends to `reason` what in the result is the evidence, if anything is.
static bool shows(const struct process_result *result, const struct evidence *evidence,
                  const struct place *place, byte_vector *reason) {
  if (result->timed_out ? evidence->never_ends
                        : evidence->signal && result->signal == evidence->signal) {
    text_append_format(reason, "the program ");
    result_describe(reason, result);
    return true;
  }
  for (struct native_report report = {0}; native_report_next(&result->errors, &report);)
    if (native_report_shows(&report, evidence, place)) {
      char *title = native_report_title(&report);
      const char *tool = evidence->build == BUILD_PLAIN          ? "the program"
                         : evidence->kind == FINDING_MEMORY_LEAK ? "LeakSanitizer"
                                                                 : build_tool_name(evidence->build);
      text_append_format(reason, "%s reports \"%s\"", tool, title);
      free(title);
      return true;
    }
  return false;
}

static void keep_result(struct judgement *judgement, struct process_result *result) {
  judgement->result = *result;
  *result = (struct process_result){0};
}

// Leaves the judgement as it is unless some build shows the finding.
static bool look_for_evidence(struct trial *trial, bool unoptimised, struct judgement *judgement,
                              struct error *error) {
  const struct finding_record *finding = trial->finding;
  for (const struct evidence *evidence = evidence_table; !evidence_is_end(evidence); evidence++) {
    if (evidence->kind != finding->kind || !can_try(trial->replayer, evidence))
      continue;
    struct process_result *result =
        result_on(trial, (struct build){evidence->build, unoptimised}, error);
    if (!result)
      return false;
    if (!shows(result, evidence, trial->kind_only ? NULL : &finding->place, &judgement->reason))
      continue;
    judgement->agreement = AGREEMENT_CONFIRMED;
    keep_result(judgement, result);
    if (unoptimised)
      text_append_format(&judgement->reason, " at -O0");
    if (finding->unconfirmable)
      text_append_format(&judgement->reason, ", although %s", finding->unconfirmable);
    break;
  }
  return true;
}

// Sanitizers check the arguments of printf, but not of the functions that format as it does.
static bool is_in_unwatched_call(const struct finding_record *finding) {
  static const char *const unwatched[] = {"error", "error_at_line", "err",   "errx",
                                          "verr",  "verrx",         "warn",  "warnx",
                                          "vwarn", "vwarnx",        "syslog"};
  for (size_t depth = 0; depth < finding->stack_count && finding->stack[depth].in_runtime; depth++)
    for (size_t i = 0; i < COUNT_OF(unwatched); i++)
      if (strcmp(finding->stack[depth].place.function, unwatched[i]) == 0)
        return true;
  return false;
}

// Why no sanitizer could be expected to see the finding, or NULL.
static const char *blind_spot(const struct trial *trial) {
  const struct replayer *replayer = trial->replayer;
  const struct finding_record *finding = trial->finding;
  const struct run_setup *setup = &replayer->subject.run->setup;
  enum finding_kind kind = finding->kind;
  if (finding->unconfirmable)
    return finding->unconfirmable;
  if (finding->conditional && !setup->driver_options.count) // a replay has the same driver
    return "it rests on something that a native run need not do";
  if (finding_is_task_error(finding) &&
      (!setup->replaces_reach_error || replayer->settings->native || setup_is_optimised(setup) ||
       setup_has_bitcode(setup)))
    return "this build has the task's own reach_error, which need not do anything";
  if (kind == FINDING_ASSERTION || kind == FINDING_ABORT || kind == FINDING_REPORTED)
    return NULL; // any build shows these
  if (kind != FINDING_MEMORY_LEAK && is_in_unwatched_call(finding))
    return "it happens while libc formats a message, where no sanitizer watches";
  if (trial->repeat)
    return "only the finding's own test has inputs chosen for a sanitizer to see";
  if (replayer->settings->native || replayer->settings->gcov || replayer->rebuild_failed)
    return "a program that replay did not build may lack the sanitizer for it";
  if (kind == FINDING_UNINITIALISED_READ && setup->pointer_bytes == 4)
    return "there is no MemorySanitizer for 32-bit x86";
  if (setup_has_bitcode(setup))
    return "bitcode cannot be given all of a sanitizer's checks; run Tine on the C source";
  if (setup_is_optimised(setup))
    return "the optimiser has changed the faulty code; run Tine without -O";
  return NULL;
}

static void explain_absence(struct trial *trial, struct judgement *judgement) {
  byte_vector *reason = &judgement->reason;
  if (trial->results.count)
    keep_result(judgement, &trial->results.at[0]);
  const char *blind = blind_spot(trial);
  char *excuse = blind ? xstrdup(blind)
                       : replayer_excuse(trial->replayer, &trial->test->record, &judgement->result);
  struct native_report report = {0};
  if (excuse) {
    judgement->agreement = AGREEMENT_UNCONFIRMABLE;
    text_append_format(reason, "%s", excuse);
  } else if (trial->results.count && native_report_next(&judgement->result.errors, &report)) {
    char *title = native_report_title(&report);
    text_append_format(reason, "the report is of another kind or line: \"%s\"", title);
    free(title);
  } else {
    text_append_format(reason, "it did not happen, and the program ");
    result_describe(reason, &judgement->result);
  }
  free(excuse);
}

bool confirm_in_program(struct replayer *replayer, const struct stored_test *test,
                        const struct finding_record *finding, bool repeat,
                        struct judgement *judgement, struct error *error) {
  struct trial trial = {.replayer = replayer,
                        .test = test,
                        .finding = finding,
                        .repeat = repeat,
                        .kind_only = repeat && !replayer->subject.is_test};
  *judgement = (struct judgement){.agreement = AGREEMENT_CONTRADICTED};
  char *place = diagnostic_place(&finding->place);
  text_append_format(&judgement->reason, "%s at %s: ", finding_kind_name(finding->kind), place);
  free(place);
  bool ran = look_for_evidence(&trial, false, judgement, error);
  if (ran && judgement->agreement != AGREEMENT_CONFIRMED && !replayer->native.path &&
      setup_is_optimised(&replayer->subject.run->setup))
    ran = look_for_evidence(&trial, true, judgement, error);
  if (ran && judgement->agreement != AGREEMENT_CONFIRMED)
    explain_absence(&trial, judgement);
  VECTOR_EACH (result, trial.results)
    process_result_free(result);
  VECTOR_FREE(trial.results);
  return ran;
}

bool confirm_finding(struct replayer *replayer, const struct stored_test *test,
                     const struct finding_record *finding, bool repeat, struct judgement *judgement,
                     struct error *error) {
  return (setup_compares(&replayer->subject.run->setup) ? versions_confirm : confirm_in_program)(
      replayer, test, finding, repeat, judgement, error);
}

// The build that is likeliest to stop at the finding.
static enum build_kind build_to_debug(const struct replayer *replayer,
                                      const struct stored_finding *finding) {
  if (replayer->settings->sanitize)
    return BUILD_CHOSEN;
  for (const struct evidence *evidence = evidence_table; finding && !evidence_is_end(evidence);
       evidence++)
    if (evidence->kind == finding->record.kind && can_try(replayer, evidence))
      return evidence->build;
  return BUILD_PLAIN;
}

bool debug_test(struct replayer *replayer, const struct stored_test *test, struct error *error) {
  // The sandbox may hide the sources, so gdb is given copies.
  const struct stored_run *run = replayer->subject.run;
  for (size_t i = 0; run && i < run->setup.inputs.count; i++) {
    const char *input = run->setup.inputs.at[i];
    if (input_is_source(input) && file_exists(input) &&
        !sandbox_import(&replayer->sandbox, input, file_base_name(input), error))
      return false;
  }
  const struct stored_finding *finding = subject_finding(&replayer->subject, &test->record);
  struct build build = {.kind = build_to_debug(replayer, finding)};
  byte_vector job = {0};
  bool ran = replayer_add_job(replayer, test, build, PURPOSE_DEBUG, &job, error) &&
             sandbox_interact(&replayer->sandbox, &job, error);
  VECTOR_FREE(job);
  return ran;
}
