// tine report: writes a run's web page, its SARIF and its LCOV into its folder.
#include "report/report.h"
#include "base/system/file.h"
#include "command/subject.h"
#include "frontends/table.h"
#include "report/lcov.h"
#include "report/page/page.h"
#include "report/sarif.h"
#include "report/totals.h"
#include "store/files/summary.h"

static void warn(struct terminal *messages, char *text) {
  terminal_message(messages, STYLE_CAUTION, "warning", text);
  free(text);
}

static void warn_of_gaps(const struct report *report, struct terminal *messages) {
  if (!report->run->finished)
    warn(messages, xstrdup("the run is still going, or was killed, so it has no coverage by line"));
  else if (!report->files.count && report->run->result.totals.counters.instructions)
    warn(messages, xstrdup("the run has no coverage by line; was the program compiled with -g?"));
  size_t stale = 0;
  const char *first = NULL;
  VECTOR_EACH (file, report->files) {
    if ((!file->hash || covered_file_hash(file) != file->hash) && !stale++)
      first = report_short_path(report, file->path);
    if (!lcov_can_name(file->path))
      warn(messages, xformat("LCOV cannot name %s, so it is left out", file->path));
  }
  if (stale)
    warn(messages, xformat("the page lacks the text of %zu source file%s, changed or missing since "
                           "the run: %s%s",
                           stale, plural(stale), first, stale > 1 ? ", ..." : ""));
}

static bool write_page(struct report *report, const char *path, struct error *error) {
  byte_vector text = {0};
  page_write_run(report, &text);
  bool written = file_write(path, text.at, text.count, error);
  VECTOR_FREE(text);
  return written;
}

static bool write_sarif(struct report *report, const char *path, struct error *error) {
  return summary_save(path, sarif_log(report), error);
}

static bool write_lcov(struct report *report, const char *path, struct error *error) {
  byte_vector text = {0};
  lcov_write(report, &text);
  bool written = file_write(path, text.at, text.count, error);
  VECTOR_FREE(text);
  return written;
}

static const struct {
  const char *name;
  bool (*write)(struct report *report, const char *path, struct error *error);
} outputs[] = {
    {"report.html", write_page}, {"findings.sarif", write_sarif}, {"coverage.info", write_lcov}};

enum exit_status command_report(const struct settings *settings, struct terminal *messages,
                                struct error *error) {
  struct terminal output = terminal_open(stdout);
  struct stored_run *run = subject_open_run(settings, error);
  struct report report = {0};
  const struct frontend *frontend = run ? frontend_of_run(&run->setup, error) : NULL;
  bool written = frontend &&
                 report_open(&report, run, frontend, settings->source_root, TINE_VERSION, error) &&
                 unmatched_read(run, &report.unmatched, error);
  report.lists_fixed = settings->lists_fixed;
  enum exit_status failure = written ? STATUS_TINE_FAILED : STATUS_BAD_INPUT;
  if (written)
    warn_of_gaps(&report, messages);
  for (size_t i = 0; written && i < COUNT_OF(outputs); i++) {
    char *path = file_join(report.folder, outputs[i].name);
    written = outputs[i].write(&report, path, error);
    if (written)
      terminal_line(&output, STYLE_PLAIN, "%s", path);
    free(path);
  }
  report_free(&report);
  stored_run_free(run);
  return written ? STATUS_CLEAN : failure;
}
