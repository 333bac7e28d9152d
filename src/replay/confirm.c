// Confirms a finding natively, or says why that cannot be done.
#include "base/system/file.h"
#include "base/text.h"
#include "compat/test_comp/suite.h"
#include "frontends/llvm/compiler/flags.h"
#include "replay/attempt.h"
#include "replay/experiments.h"
#include "replay/valgrind.h"
#include "replay/versions.h"
#include "report/diagnostic.h"

static void keep_result(struct judgement *judgement, struct process_result *result) {
  judgement->result = *result;
  *result = (struct process_result){0};
}

// A probe sees a call's own arguments and what they point to. These functions go further, through a
// va_list, through a table of pointers, or to what an earlier call gave them.
static bool reaches_beyond_arguments(const char *function) {
  return FLAG_IS(function, "v*printf", "v*scanf", "verr*", "vwarn*", "vsyslog", "strtok*", "strsep",
                 "wcstok", "getopt*", "getsubopt", "argp_*", "exec*", "*readv*", "*writev*",
                 "send*msg", "recv*msg", "*env", "getline", "getdelim", "*s*rto*s", "iconv",
                 "hsearch*", "t*search", "tfind", "fts_*", "obstack_*", "exit", "fflush*",
                 "fclose");
}

// Whether some of the code that replay runs can be given no sanitizer.
static bool runs_machine_code(const struct replayer *replayer) {
  return replayer->native.has_machine_code && !replayer->settings->native;
}

// A library that has its source's lines cannot be told from bitcode by a place.
static bool may_rest_on_machine_code(const struct replayer *replayer,
                                     const struct finding_record *finding) {
  if (!runs_machine_code(replayer))
    return false;
  if (replayer->native.is_machine_code || finding->kind == FINDING_UNINITIALISED_READ)
    return true;
  char *path = file_join(finding->place.directory, finding->place.file);
  bool is_own_source = false;
  VECTOR_EACH (input, replayer->subject.run->setup.inputs)
    is_own_source |= file_is_same(*input, path);
  free(path);
  return !is_own_source || finding_library_call(finding);
}

static const char *blind_spot_of_machine_code(enum finding_kind kind) {
  if (kind == FINDING_DIVISION_BY_ZERO)
    return NULL; // the processor traps
  if (kind == FINDING_UNINITIALISED_READ)
    return "MemorySanitizer does not see what machine code writes";
  if (!valgrind_can_show(kind))
    return "machine code has no sanitizer, and it need not crash";
  return valgrind_is_installed()
             ? "machine code has no sanitizer, and neither a crash nor Valgrind shows it"
             : "machine code has no sanitizer, and it need not crash; Valgrind, if it were "
               "installed, might show it";
}

// Why no sanitizer could be expected to see the finding, or NULL.
static const char *blind_spot(const struct attempt *attempt, const struct finding_record *finding,
                              bool repeat) {
  const struct replayer *replayer = attempt->replayer;
  const struct run_setup *setup = &replayer->subject.run->setup;
  const char *called = finding_library_call(finding);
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
  if (may_rest_on_machine_code(replayer, finding))
    return blind_spot_of_machine_code(kind);
  if (called && reaches_beyond_arguments(called))
    return "it happens inside libc, in memory that no argument points to directly";
  if (called && kind == FINDING_SIGNED_OVERFLOW && FLAG_IS(called, "*abs", "*div"))
    return "no sanitizer watches the arithmetic inside libc";
  if (called && kind == FINDING_OVERLAPPING_COPY && FLAG_IS(called, "*ncpy*"))
    return "no sanitizer counts the padding as written";
  if (attempt_probes_timed_out(attempt))
    return "probing its calls of libc needs longer than --max-test-time";
  if (repeat)
    return "only the finding's own test has inputs chosen for a sanitizer to see";
  if (replayer_has_one_program(replayer))
    return "a program that replay did not build may lack the sanitizer for it";
  if (kind == FINDING_UNINITIALISED_READ && setup->pointer_bytes == 4)
    return "there is no MemorySanitizer for 32-bit x86";
  if (kind == FINDING_THREAD_MISUSE && setup->pointer_bytes == 4)
    return "there is no ThreadSanitizer for 32-bit x86";
  if (kind == FINDING_THREAD_MISUSE && called && !FLAG_IS(called, "*mutex_*lock", "*mutex_destroy"))
    return "ThreadSanitizer does not check every use of this function";
  if (SETUP_HAS_INPUT(setup, "*.bc", "*.ll"))
    return "bitcode may have been optimised beyond what a sanitizer sees; run Tine on the C source";
  if (setup_is_optimised(setup))
    return "the optimiser has changed the faulty code; run Tine without -O";
  return NULL;
}

static void explain_absence(struct attempt *attempt, const struct finding_record *finding,
                            bool repeat, struct judgement *judgement) {
  byte_vector *reason = &judgement->reason;
  const char *blind = blind_spot(attempt, finding, repeat);
  if (attempt->results.count)
    keep_result(judgement, &attempt->results.at[0]);
  char *excuse =
      blind ? xstrdup(blind)
            : replayer_excuse(attempt->replayer, &attempt->test->record, &judgement->result);
  excuse = excuse ? excuse : experiments_excuse(attempt->replayer, attempt->test, finding);
  struct native_report report = {0};
  if (excuse) {
    judgement->agreement = AGREEMENT_UNCONFIRMABLE;
    text_append_format(reason, "%s", excuse);
  } else if (attempt->results.count && native_report_next(&judgement->result.errors, &report)) {
    char *title = native_report_title(&report);
    text_append_format(reason, "the report is of another kind or line: \"%s\"", title);
    free(title);
  } else {
    text_append_format(reason, "it did not happen, and the program ");
    result_describe(reason, &judgement->result);
  }
  free(excuse);
}

static bool confirm_by_valgrind(struct replayer *replayer, const struct stored_test *test,
                                const struct finding_record *finding, struct judgement *judgement,
                                struct error *error) {
  if (!runs_machine_code(replayer) || replayer->native.has_sanitizer ||
      !valgrind_can_show(finding->kind) || !valgrind_is_installed())
    return true;
  byte_vector job = {0};
  result_vector results = {0};
  bool ran = replayer_add_job(replayer, test, (struct build){.kind = BUILD_PLAIN}, PURPOSE_VALGRIND,
                              &job, error) &&
             sandbox_run(&replayer->sandbox, &job, 1, &results, error);
  char *title = ran ? valgrind_find_report(&results.at[0].errors, finding) : NULL;
  if (title) {
    judgement->agreement = AGREEMENT_CONFIRMED;
    keep_result(judgement, &results.at[0]);
    text_append_format(&judgement->reason, "Valgrind reports \"%s\"", title);
  }
  free(title);
  VECTOR_EACH (result, results)
    process_result_free(result);
  VECTOR_FREE(results);
  VECTOR_FREE(job);
  return ran;
}

bool confirm_in_program(struct replayer *replayer, const struct stored_test *test,
                        const struct finding_record *finding, bool repeat,
                        struct judgement *judgement, struct error *error) {
  struct attempt attempt = {
      .replayer = replayer, .test = test, .kind_only = repeat && !replayer->subject.is_test};
  *judgement = (struct judgement){.agreement = AGREEMENT_CONTRADICTED};
  char *place = diagnostic_place(&finding->place);
  text_append_format(&judgement->reason, "%s at %s: ", finding_kind_name(finding->kind), place);
  free(place);
  struct process_result *shown = NULL;
  bool ran = attempt_search(&attempt, finding, &shown, &judgement->reason, error);
  if (ran && shown) {
    judgement->agreement = AGREEMENT_CONFIRMED;
    keep_result(judgement, shown);
    if (finding->unconfirmable)
      text_append_format(&judgement->reason, ", although %s", finding->unconfirmable);
  }
  ran = ran && (shown || confirm_by_valgrind(replayer, test, finding, judgement, error));
  if (ran && judgement->agreement != AGREEMENT_CONFIRMED)
    explain_absence(&attempt, finding, repeat, judgement);
  attempt_free(&attempt);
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
    if (evidence->kind == finding->record.kind && evidence_is_available(replayer, evidence))
      return evidence->build == BUILD_UNDEFINED && !setup_compiles_c(&replayer->subject.run->setup)
                 ? BUILD_CHECKED
                 : evidence->build;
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
