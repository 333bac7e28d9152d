// tine show: prints what a run folder or a test holds.
#include "command/command.h"
#include "command/subject.h"
#include "report/diagnostic.h"
#include "report/totals.h"

#include <string.h>

static bool show_finding(struct terminal *output, const struct subject *subject,
                         const struct stored_finding *finding, struct source_cache *sources,
                         struct error *error) {
  const struct stored_run *run = subject->run;
  struct stored_test test;
  bool read = stored_test_read(run, finding->record.test, &test, error);
  char *source = source_cache_line(sources, &finding->record.place);
  bool stale = strcmp(source, finding->source) != 0;
  if (read && stale)
    diagnostic_print_message(output, &finding->record.place, "this line has changed since the run");
  if (read)
    diagnostic_print(output, &(struct diagnostic){subject->frontend, &finding->record, &test.record,
                                                  &run->setup, run->path, finding->known, stale,
                                                  finding->folded, sources});
  free(source);
  stored_test_free(&test);
  return read;
}

static bool show_run(struct terminal *output, const struct subject *subject, bool stats,
                     struct error *error) {
  struct stored_run *run = subject->run;
  uint64_t known = 0;
  bool shown = true;
  struct source_cache sources = {0};
  u32_vector ranking = run_ranking(&run->result);
  VECTOR_EACH (index, ranking) {
    shown = shown && show_finding(output, subject, &run->findings.at[*index], &sources, error);
    known += run->findings.at[*index].known;
  }
  VECTOR_FREE(ranking);
  source_cache_free(&sources);
  if (!shown)
    return false;
  if (!run->finished) {
    terminal_line(output, STYLE_CAUTION,
                  "no verdict: the run is still going, or was killed; it has %u test%s so far",
                  run->test_count, plural(run->test_count));
    return true;
  }
  totals_print_target(output, &run->setup, &run->result, run->path);
  totals_print_summary(output, &run->result, known, run->path);
  struct unmatched_findings unmatched = {0};
  shown = unmatched_read(run, &unmatched, error);
  if (shown)
    totals_print_unmatched(output, &unmatched);
  unmatched_free(&unmatched);
  if (stats)
    totals_print_counters(output, &run->result.totals);
  return shown;
}

static void show_prediction(struct terminal *output, const struct subject *subject,
                            const struct test_record *test) {
  const struct stored_finding *finding = subject_finding(subject, test);
  terminal_print(output, STYLE_STRONG, "  prediction: ");
  if (finding)
    diagnostic_print_heading(output, &finding->record, finding->known);
  else if (test->outcome == OUTCOME_EXIT)
    terminal_line(output, STYLE_PLAIN, "exits with status %d", test->exit_status);
  else if (test->outcome == OUTCOME_FINDING)
    terminal_line(output, STYLE_PLAIN, "reaches a fault that was silenced");
  else
    terminal_line(output, STYLE_PLAIN, "none; the path was not followed to its end");
  if (test->unpredictable)
    terminal_line(output, STYLE_PLAIN, "    a native run may differ: %s", test->unpredictable);
}

static void show_stream(struct terminal *output, const char *name, struct bytes bytes) {
  if (!bytes.count)
    return;
  terminal_line(output, STYLE_STRONG, "  %s:", name);
  terminal_block(output, bytes.at, bytes.count);
}

static void print_test(struct terminal *output, const struct subject *subject, const char *path,
                       const struct stored_test *test) {
  terminal_line(output, STYLE_STRONG, "%s", path);
  diagnostic_print_inputs(output, subject->frontend, test->ktest.arguments, &test->record,
                          SIZE_MAX);
  if (subject->run)
    show_prediction(output, subject, &test->record);
  if (test->record.driven.result)
    diagnostic_print_lines(output, "result", test->record.driven.result, SIZE_MAX);
  show_stream(output, "standard output", test->record.standard_output);
  show_stream(output, "standard error", test->record.standard_error);
}

static bool show_tests(struct terminal *output, const struct subject *subject,
                       struct error *error) {
  bool read = true;
  for (uint64_t number = subject->first; read && number <= subject->last; number++) {
    struct stored_test test;
    char *path = subject_test_path(subject, (uint32_t)number);
    read = subject_read_test(subject, (uint32_t)number, &test, error);
    if (read)
      print_test(output, subject, path, &test);
    stored_test_free(&test);
    free(path);
  }
  return read;
}

enum exit_status command_show(const struct settings *settings, struct terminal *messages,
                              struct error *error) {
  (void)messages;
  struct terminal output = terminal_open(stdout);
  struct subject subject;
  bool shown =
      subject_open(settings, &subject, error) &&
      (subject.is_test || !subject.run ? show_tests(&output, &subject, error)
                                       : show_run(&output, &subject, settings->stats, error));
  subject_close(&subject);
  return shown ? STATUS_CLEAN : STATUS_BAD_INPUT;
}
