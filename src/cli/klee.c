// tine klee: a run that is asked for, and reported, as KLEE's is.
#include "cli/klee.h"

#include "base/system/file.h"
#include "base/text.h"
#include "compat/klee/errors.h"
#include "compat/klee/flags.h"
#include "compat/klee/output.h"
#include "compat/klee/request.h"
#include "compat/klee/statistics.h"
#include "compat/test_comp/property.h"
#include "compat/test_comp/xml.h"
#include "report/totals.h"
#include "store/sources/module_place.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const double STATISTICS_PERIOD = 1;
static const char XML_VERSION[] = "1.0";

struct klee {
  const string_vector *words;    // the command line
  struct resumption *resumption; // instead, if it goes on from a checkpoint
  uint32_t earlier_tests;
  struct klee_request request;
  struct klee_output output;
  struct klee_statistics statistics;
  bool exiting; // on an error
};

static bool on_suppressed(void *context, enum finding_kind kind, const struct place *place) {
  (void)context, (void)kind, (void)place;
  return false;
}

static void write_beside_test(struct klee *klee, uint32_t test, const char *suffix,
                              const char *text) {
  char *name = xformat("test%06u.%s", test, suffix);
  if (!klee->request.no_tests)
    klee_output_write(&klee->output, name, text);
  free(name);
}

// Returns whether the run should stop.
static bool report_error(struct klee *klee, const struct klee_error *error, uint32_t test) {
  const struct klee_request *request = &klee->request;
  struct klee_output *output = &klee->output;
  if (error->place.line)
    klee_message(output, STYLE_BAD, "ERROR: " PLACE_FORMAT ": %s",
                 PLACE_WORDS(error->place.file, error->place.line), error->message);
  else
    klee_message(output, STYLE_BAD, "ERROR: (location information missing) %s", error->message);
  if (!request->settings.explore.repeat_findings)
    klee_message(output, STYLE_PLAIN, "NOTE: now ignoring this error at this location");
  char *text = klee_error_text(error);
  if (test)
    write_beside_test(klee, test, error->suffix, text);
  free(text);
  bool stops = klee->exiting = request->exit_on_error;
  VECTOR_EACH (type, request->stopping_errors)
    stops |= strcmp(*type, error->type) == 0;
  return stops;
}

static bool on_finding(void *context, const struct finding_record *finding,
                       const struct test_record *test) {
  (void)test;
  struct klee_error error = klee_error_of_finding(finding);
  return report_error(context, &error, finding->test);
}

// `test` is 0 if the path has none.
static bool on_lost(void *context, const struct loss_record *loss, uint32_t test) {
  struct klee *klee = context;
  struct klee_error error;
  if (klee_error_of_loss(loss, &error) &&
      (loss->count == 1 || klee->request.settings.explore.repeat_findings))
    return report_error(klee, &error, test);
  char *text = xformat("%s\n", loss_reason_meaning(loss->reason));
  if (test)
    write_beside_test(klee, test, "early", text);
  free(text);
  return false;
}

// A terminal gets nothing that it would obey.
static void echo(FILE *stream, struct bytes bytes) {
  if (!bytes.count)
    return;
  struct terminal terminal = terminal_open(stream);
  if (terminal.interactive)
    terminal_block(&terminal, bytes.at, bytes.count);
  else
    fwrite(bytes.at, 1, bytes.count, stream);
}

static bool on_test(void *context, uint32_t number, const struct test_record *test,
                    struct error *error) {
  (void)error;
  struct klee *klee = context;
  echo(stdout, test->standard_output);
  echo(stderr, test->standard_error);
  if (klee->request.xml_tests) {
    char *text = xml_test(XML_VERSION, test, test->finding);
    write_beside_test(klee, number, "xml", text);
    free(text);
  }
  if (!klee->request.no_test_files)
    return true;
  char *name = test_file_name(true, number), *path = file_join(klee->output.folder, name);
  unlink(path);
  free(path);
  free(name);
  return true;
}

static void add_statistics(struct klee *klee, const struct run_totals *totals) {
  struct klee_output *output = &klee->output;
  if (!klee->request.no_stats && !output->failed)
    output->failed =
        !klee_statistics_add_row(&klee->statistics, output->folder, totals, &output->cause);
}

static void on_progress(void *context, const struct run_totals *totals) {
  struct klee *klee = context;
  if (totals->seconds >= klee->statistics.row_seconds + STATISTICS_PERIOD)
    add_statistics(klee, totals);
}

static void on_message(void *context, const struct place *place, const char *text) {
  struct klee *klee = context;
  klee_warning(&klee->output, "%s%s%s", place ? place->function : "", place ? ": " : "", text);
}

static const char *claim_folder(void *context, struct error *error) {
  struct klee *klee = context;
  const struct klee_request *request = &klee->request;
  bool claimed = klee_output_claim(&klee->output, request->output_folder,
                                   request->settings.operands.at[0], error);
  return claimed ? klee->output.folder : NULL;
}

static void tell_time(struct klee *klee, const char *label) {
  char text[64] = "";
  struct tm now;
  strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", localtime_r(&(time_t){time(NULL)}, &now));
  klee_info(&klee->output, "%s: %s\n", label, text);
}

static void write_xml_metadata(struct klee *klee, const struct program *program) {
  const struct klee_request *request = &klee->request;
  struct xml_metadata metadata = {
      request->exit_on_error ? "COVER( init(main()), FQL(COVER EDGES(@CALL(__VERIFIER_error))) )"
                             : PROPERTY_BRANCHES,
      request->xml_program, request->xml_hash, request->settings.entry,
      program_pointer_bytes(program)};
  char *text = xml_metadata(XML_VERSION, &metadata);
  klee_output_write(&klee->output, "metadata.xml", text);
  free(text);
}

static void on_start(void *context, const struct program *program) {
  struct klee *klee = context;
  struct klee_output *output = &klee->output;
  klee_message(output, STYLE_PLAIN, "output directory is \"%s\"", output->folder);
  if (klee->resumption) {
    klee_output_reopen(output, klee->earlier_tests);
    tell_time(klee, "Resumed");
    return;
  }
  klee_output_open(output);
  klee_info(output, "tine-klee");
  VECTOR_EACH (word, *klee->words)
    klee_info(output, " %s", *word);
  klee_info(output, "\nPID: %d\n", getpid());
  tell_time(klee, "Started");
  VECTOR_EACH (note, klee->request.notes)
    klee_message(output, STYLE_PLAIN, "NOTE: %s", *note);
  if (!program)
    return;
  VECTOR_EACH (name, *program_undefined(program))
    klee_warning(output, "undefined reference to: %s", *name);
  if (klee->request.xml_tests)
    write_xml_metadata(klee, program);
}

// KLEE's closing lines do not say whether a run was complete.
static void warn_of_losses(struct klee *klee, const struct run_result *result) {
  bool told[LOSS_REASON_COUNT] = {0};
  for (size_t i = 0; i < result->loss_count; i++) {
    enum loss_reason reason = result->losses[i].reason;
    if (reason == LOSS_MAX_TIME && !told[reason])
      klee_message(&klee->output, STYLE_PLAIN, "HaltTimer invoked");
    if (!told[reason])
      klee_warning(&klee->output, "not all paths were explored: %s", loss_reason_meaning(reason));
    told[reason] = true;
  }
}

static void tell_total(struct klee *klee, const char *name, uint64_t count) {
  klee_info(&klee->output, "KLEE: done: %s = %" PRIu64 "\n", name, count);
  terminal_line(klee->output.terminal, STYLE_GOOD, "KLEE: done: %s = %" PRIu64, name, count);
}

static void tell_totals(struct klee *klee, const struct run_totals *totals) {
  const struct counters *counters = &totals->counters;
  uint64_t partial = totals->paths - counters->exits + totals->waiting_states;
  bool kept = !klee->request.no_test_files || (klee->request.xml_tests && !klee->request.no_tests);
  unsigned seconds = (unsigned)totals->seconds;
  tell_time(klee, "Finished");
  klee_info(&klee->output, "Elapsed: %02u:%02u:%02u\n", seconds / 3600, seconds / 60 % 60,
            seconds % 60);
  klee_info(&klee->output,
            "KLEE: done: explored paths = %" PRIu64 "\nKLEE: done: total queries = %" PRIu64 "\n\n",
            counters->exits + partial, counters->backend_queries);
  terminal_end_line(klee->output.terminal);
  tell_total(klee, "total instructions", counters->instructions);
  tell_total(klee, "completed paths", counters->exits);
  tell_total(klee, "partially completed paths", partial);
  tell_total(klee, "generated tests", kept ? totals->tests : 0);
}

static enum exit_status on_finish(void *context, const struct run_result *result,
                                  struct error *error) {
  struct klee *klee = context;
  fflush(stdout);
  add_statistics(klee, &result->totals);
  char *lines = klee_line_statistics(klee->request.settings.operands.at[0], result);
  if (!klee->request.no_istats)
    klee_output_write(&klee->output, "run.istats", lines);
  free(lines);
  if (klee->request.settings.explore.solver.dumps_queries)
    klee_output_join_queries(&klee->output);
  warn_of_losses(klee, result);
  if (klee->exiting)
    klee_message(&klee->output, STYLE_BAD, "ERROR: EXITING ON ERROR");
  tell_totals(klee, &result->totals);
  if (klee->request.settings.stats)
    totals_print_counters(klee->output.terminal, &result->totals);
  if (!klee_output_close(&klee->output, error))
    return STATUS_TINE_FAILED;
  return klee->exiting ? STATUS_FINDINGS : STATUS_CLEAN;
}

static enum exit_status serve(struct klee *klee, struct error *error) {
  struct terminal screen = terminal_open(stdout);
  if (klee->request.settings.help) {
    klee_flags_print_help(&screen);
    return STATUS_CLEAN;
  }
  if (klee->request.version) {
    terminal_line(&screen, STYLE_PLAIN, "tine %s, with the command line of KLEE 3", TINE_VERSION);
    return STATUS_CLEAN;
  }
  klee->output.quiet_warnings = klee->request.quiet_warnings;
  struct run_watcher watcher = {.observer = {.context = klee,
                                             .suppressed = on_suppressed,
                                             .finding = on_finding,
                                             .progress = on_progress,
                                             .message = on_message,
                                             .test = on_test,
                                             .lost = on_lost},
                                .claim_folder = claim_folder,
                                .start = on_start,
                                .finish = on_finish};
  return run_session(&klee->request.settings, &watcher, klee->resumption, klee->output.terminal,
                     error);
}

static void klee_free(struct klee *klee) {
  klee_statistics_close(&klee->statistics);
  klee_output_close(&klee->output, &(struct error){""});
  free(klee->output.folder);
  klee_request_free(&klee->request);
}

enum exit_status command_klee(const struct settings *settings, struct terminal *messages,
                              struct error *error) {
  struct klee klee = {.words = &settings->operands, .output.terminal = messages};
  enum exit_status status =
      klee_request_parse(&klee.request, settings, error) ? serve(&klee, error) : STATUS_BAD_INPUT;
  if (status == STATUS_BAD_INPUT || status == STATUS_TINE_FAILED) {
    klee_message(&klee.output, STYLE_BAD, "ERROR: %s", error->message);
    status = STATUS_FINDINGS; // KLEE has one status for every failure
  }
  klee_free(&klee);
  return status;
}

enum exit_status klee_resume(const struct settings *typed, struct resumption *resumption,
                             struct terminal *messages, struct error *error) {
  const struct stored_run *stored = resumption->resumed;
  struct klee klee = {.resumption = resumption,
                      .output = {.terminal = messages, .folder = file_absolute(stored->path)}};
  bool is_ready = klee_request_resume(&klee.request, &stored->setup.command, typed, error) &&
                  checkpoint_counts(stored, &klee.earlier_tests, &(uint32_t){0}, error);
  enum exit_status status = is_ready ? serve(&klee, error) : STATUS_BAD_INPUT;
  klee_free(&klee);
  return status;
}
