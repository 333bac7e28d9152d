// Tells of a run's findings, tests and progress as they come, and of its verdict at the end.
#include "base/text.h"
#include "command/options.h"
#include "report/diagnostic.h"
#include "report/totals.h"
#include "report/values.h"
#include "session/session.h"
#include "store/invocation.h"

#include <inttypes.h>
#include <signal.h>

enum { MAX_UNDEFINED_LISTED = 40 };

static bool is_suppressed(void *context, enum finding_kind kind, const struct place *place) {
  struct session *session = context;
  return suppressions_match(&session->suppressions, kind, place);
}

static bool on_finding(void *context, const struct finding_record *finding,
                       const struct test_record *test) {
  struct session *session = context;
  if (session->frontend->export_finding)
    session->frontend->export_finding(session, finding, test);
  if (session_is_known(session, finding, test)) {
    session->known_findings++;
    run_writer_mark_known(session->writer);
    if (!session->settings->quiet)
      diagnostic_print_heading(session->terminal, finding, true);
    return false;
  }
  session->new_findings++;
  struct test_record described = *test;
  if (!described.driven.inputs)
    described.driven.inputs = session->newest_inputs;
  struct diagnostic diagnostic = {session->frontend,
                                  finding,
                                  &described,
                                  &session->setup,
                                  .run_folder = run_writer_path(session->writer),
                                  .sources = &session->sources};
  diagnostic_print(session->terminal, &diagnostic);
  return session->settings->stop_on_finding;
}

static void on_progress(void *context, const struct run_totals *totals) {
  struct session *session = context;
  corpus_import(&session->corpus);
  if (!session->settings->quiet)
    totals_print_progress(session->terminal, totals, &session->progress_printed_at);
  if (terminal_is_abandoned(session->terminal)) // as by `| head`, which waits for the run to end
    raise(SIGINT);
}

static bool on_test(void *context, uint32_t number, const struct test_record *test,
                    struct error *error) {
  struct session *session = context;
  const struct frontend *frontend = session->frontend;
  if (test->driven.inputs) // it is a shard's
    run_writer_describe_test(session->writer, &test->driven);
  return (!frontend->export_test || frontend->export_test(session, number, test, error)) &&
         corpus_add_test(&session->corpus, number, test, error);
}

static void on_message(void *context, const struct place *place, const char *text) {
  const struct session *session = context;
  if (!session->settings->quiet)
    diagnostic_print_message(session->terminal, place, text);
}

struct explore_observer session_observer(struct session *session) {
  if (session->watcher)
    return session->watcher->observer;
  return (struct explore_observer){.context = session,
                                   .suppressed = is_suppressed,
                                   .finding = on_finding,
                                   .progress = on_progress,
                                   .message = on_message,
                                   .test = on_test,
                                   .claim = session->property.text ? NULL : session_is_known,
                                   .survey = session_survey,
                                   .late_findings = session_rerun_rest};
}

void session_warning(const struct session *session, char *text) {
  if (!session->settings->quiet)
    terminal_message(session->terminal, STYLE_CAUTION, "warning", text);
  free(text);
}

static void warn_of_undefined(const struct session *session) {
  const string_vector *undefined = program_undefined(program_outline(session->program));
  if (!undefined->count || session->watcher)
    return;
  byte_vector text = {0};
  text_append_format(&text, "a path will be lost if it uses what is undefined:");
  for (size_t i = 0; i < undefined->count && i < MAX_UNDEFINED_LISTED; i++) {
    char *name = (session->frontend->name_symbol ? session->frontend->name_symbol
                                                 : xstrdup)(undefined->at[i]);
    text_append_format(&text, "%s %s", i ? "," : "", name);
    free(name);
  }
  if (undefined->count > MAX_UNDEFINED_LISTED)
    text_append_format(&text, " and %zu more", undefined->count - MAX_UNDEFINED_LISTED);
  session_warning(session, text_take(&text));
}

// A misspelt option would leave nothing symbolic, and the verdict would be "safe".
static void warn_of_near_options(const struct session *session) {
  const struct explore_observer *observer = &session->observer;
  VECTOR_EACH (word, session->settings->program_arguments) {
    if (!invocation_resembles_option(*word))
      continue;
    char *text = xformat("'%s' goes to the program as it is, since it is not a symbolic option; "
                         "those are written as in '--sym-files 1 8'",
                         *word);
    observer->message(observer->context, NULL, text);
    free(text);
  }
}

void session_survey(void *context) {
  struct session *session = context;
  if (session->is_surveyed)
    return;
  session->is_surveyed = true;
  if (!session->digests.whole)
    program_digest(program_outline(session->program), &session->digests);
  session->setup.program_digest = session->digests.whole;
  warn_of_undefined(session);
  session_keep_program(session);
}

void session_warn(const struct session *session) { warn_of_near_options(session); }

static bool names_code(const struct suppression *rule, const struct program *program) {
  const struct location *tried = NULL;
  VECTOR_EACH (at, program->locations) {
    if ((rule->line && at->line != rule->line) ||
        (tried && tried->file == at->file && tried->function == at->function))
      continue;
    tried = at;
    if (suppression_names_place(
            rule, &(struct place){at->file, at->directory, at->function, at->line, at->column}))
      return true;
  }
  return false;
}

// Only a run that has explored every path, in this process, knows that a rule is never needed.
static void warn_of_unused_rules(const struct session *session, const struct run_result *result) {
  const struct settings *settings = session->settings;
  bool has_seen_all = !result->loss_count && settings->jobs == 1 && !settings->cluster &&
                      !session->resumption && !session->reused;
  VECTOR_EACH (rule, session->suppressions.rules) {
    if (rule->has_matched || !session->program)
      continue;
    if (!names_code(rule, session_source_program(session)))
      session_warning(session, xformat("%s: this suppression matches no code that the program can "
                                       "reach",
                                       rule->origin));
    else if (has_seen_all)
      session_warning(session, xformat("%s: this suppression matches no finding", rule->origin));
  }
}

// NULL, or why the run has done too little to pass. A split or a shard is judged once it is merged.
static char *shortfall_of(const struct session *session, const struct run_result *result) {
  const struct settings *settings = session->settings;
  const struct run_totals *totals = &result->totals;
  double least = settings->min_coverage;
  if (settings->shards || session->setup.shard)
    return NULL;
  static const char unloaded[] = "the run stopped before the program was loaded";
  if (least > 0 && !totals->lines)
    return xstrdup(session->program
                       ? "--min-coverage needs lines to count; compile the program with -g"
                       : unloaded);
  if (100.0 * (double)totals->lines_covered < least * (double)totals->lines)
    return xformat("%" PRIu64 " of %" PRIu64
                   " lines were covered, and --min-coverage asks for %g%%",
                   totals->lines_covered, totals->lines, least);
  if (session->property.text || (least == 0 && options_given(settings, "--min-coverage")))
    return NULL;
  for (size_t i = 0; i < result->loss_count; i++)
    if (result->losses[i].reason == LOSS_INTERRUPTED || result->losses[i].reason == LOSS_SHARDS ||
        result->losses[i].reason == LOSS_MAX_INSTRUCTIONS)
      return NULL;
  if (!session->program)
    return xstrdup(unloaded);
  return totals->lines && !totals->lines_covered ? xstrdup("no line was covered") : NULL;
}

void session_tell_resuming(const struct session *session, const struct run_result *result) {
  const struct settings *settings = session->settings;
  if (!settings->quiet && result->totals.waiting_states && session->setup.command.count &&
      !settings->shards) {
    char *folder = values_shell_path(run_writer_path(session->writer));
    terminal_line(session->terminal, STYLE_PLAIN, "  to go on: tine resume %s", folder);
    free(folder);
  }
}

enum exit_status session_conclude(const struct session *session, const struct run_result *result,
                                  struct error *error) {
  const struct settings *settings = session->settings;
  if (session->watcher)
    return session->watcher->finish(session->watcher->observer.context, result, error);
  warn_of_unused_rules(session, result);
  char *shortfall = shortfall_of(session, result);
  enum exit_status status = STATUS_CLEAN;
  if (session->new_findings)
    status = STATUS_FINDINGS;
  else if (shortfall || (settings->require_safe && result->loss_count))
    status = STATUS_UNKNOWN;
  if (!settings->quiet)
    totals_print_target(session->terminal, &session->setup, result,
                        run_writer_path(session->writer));
  if (!settings->quiet || status == STATUS_UNKNOWN)
    totals_print_summary(session->terminal, result, session->known_findings,
                         run_writer_path(session->writer));
  session_tell_reuse(session, result);
  if (!settings->quiet)
    totals_print_unmatched(session->terminal, &session->unmatched);
  if (!settings->quiet && session->exported)
    terminal_line(session->terminal, STYLE_PLAIN, "  %s", session->exported);
  session_tell_resuming(session, result);
  if (shortfall)
    terminal_message(session->terminal, STYLE_BAD, "too little was explored", shortfall);
  free(shortfall);
  if (settings->stats)
    totals_print_counters(session->terminal, &result->totals);
  return status;
}
