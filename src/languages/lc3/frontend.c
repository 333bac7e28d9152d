// The front end for LC-3 assembly.
//
// Students may be given their whole run folder, so it does not even name the gold program. A
// checkpoint would hold that program's results and conditions, so one is kept only on request.
#include "base/system/clock.h"
#include "base/system/file.h"
#include "command/signals.h"
#include "frontends/lc3/lower/lower.h"
#include "frontends/table.h"
#include "languages/lc3/grading.h"
#include "report/totals.h"

#include <unistd.h>

enum { USUAL_SECONDS = 60 };

double lc3_time_limit(const struct settings *settings) {
  return settings->max_seconds > 0 ? settings->max_seconds : USUAL_SECONDS;
}

static bool recognises(string_vector inputs) { return file_has_suffix(inputs.at[0], ".asm"); }

static bool open_grading(struct session *session, struct error *error) {
  struct grading *grading = session->own;
  struct settings *settings = session->settings;
  (void)error;
  grading->session = session;
  settings->explore.exact = true;
  settings->max_seconds = lc3_time_limit(settings);
  session->keeps_no_checkpoint =
      grading->task || (settings->lc3.gold && !settings->lc3.is_resumable);
  return true;
}

// With no gold program, the file is its author's own test, and its annotations count.
static bool read_task(struct session *session, struct lc3_task *task, struct error *error) {
  const struct settings *settings = session->settings;
  lc3_task_init(task);
  if (!lc3_load_assignment(settings, task, error) ||
      !lc3_task_submit(task, settings->operands.at[0], !task->gold, error) ||
      !lc3_apply_options(settings, task, error))
    return false;
  lc3_task_add_keys(task);
  if (session->keeps_no_checkpoint)
    return true;
  VECTOR_EACH (input, task->inputs)
    VECTOR_PUSH(session->included, (*input)->path);
  if (task->gold)
    VECTOR_PUSH(session->included, task->gold->path);
  if (settings->lc3.rules)
    VECTOR_PUSH(session->included, settings->lc3.rules);
  return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it has the type of the operation
static struct program *load(struct session *session, struct terms *terms, byte_vector *copy,
                            struct error *error) {
  struct grading *grading = session->own;
  (void)copy;
  if (!grading->task) {
    grading->task = &grading->own_task;
    if (!read_task(session, &grading->own_task, error))
      return NULL;
  }
  return lc3_lower(grading->task, terms);
}

// The instructor's files may be private.
static void describe(struct session *session, struct run_setup *setup) {
  (void)session;
  while (setup->inputs.count > 1)
    free((void *)VECTOR_POP(setup->inputs));
  setup->pointer_bytes = sizeof(uint16_t);
}

// Only the coordinator keeps the time, and an issue of an earlier session does not shorten this
// one.
static void on_first_occurrence(void *context, uint64_t event) {
  struct grading *grading = context;
  const struct settings *settings = grading->session->settings;
  enum lc3_level level = lc3_event_level(grading->task, event);
  grading->issues_seen += level != LC3_NONE;
  if (level < (settings->stop_on_finding ? LC3_WARNING : LC3_ERROR) ||
      !grading->session->is_searching || getpid() != grading->coordinator)
    return;
  double left = settings->stop_on_finding ? 0 : settings->lc3.seconds_after_error;
  if (clock_seconds() + left >= grading->deadline)
    return;
  grading->deadline = clock_seconds() + left;
  grading->is_cut_short = true;
  signals_stop_after(left);
}

// The lowering makes every access in bounds, and leaves no bit unset.
static bool on_finding(void *context, const struct finding_record *finding,
                       const struct test_record *test) {
  (void)context, (void)finding, (void)test;
  abort();
}

static void on_progress(void *context, const struct run_totals *totals) {
  struct session *session = context;
  struct run_totals shown = *totals;
  shown.findings = ((const struct grading *)session->own)->issues_seen;
  if (!session->settings->quiet)
    totals_print_progress(session->terminal, &shown, &session->progress_printed_at);
}

static void on_message(void *context, const struct place *place, const char *text) {
  (void)place;
  session_warning(context, xstrdup(text));
}

static void start(struct session *session) {
  struct grading *grading = session->own;
  grading->coordinator = getpid();
  grading->deadline = session->settings->explore.started + session->settings->max_seconds;
  grading->occurrences = (struct occurrences){.on_first = on_first_occurrence, .context = grading};
  session->options.occurrences = &grading->occurrences;
  session->observer.finding = on_finding;
  session->observer.progress = on_progress;
  session->observer.message = on_message;
}

static void close_grading(struct session *session) {
  struct grading *grading = session->own;
  lc3_issues_free(&grading->issues);
  VECTOR_FREE(grading->losses);
  VECTOR_FREE(grading->assumptions);
  occurrences_free(&grading->occurrences);
  if (grading->task == &grading->own_task)
    lc3_task_free(&grading->own_task);
}

const struct frontend lc3_frontend = {
    .name = "lc3",
    .command = "lc3",
    .size = sizeof(struct grading),
    .recognises = recognises,
    .open = open_grading,
    .load = load,
    .describe = describe,
    .start = start,
    .finish = lc3_finish,
    .conclude = lc3_conclude,
    .close = close_grading,
    .without_replay = "this is a run of LC-3 code; its report has a script for the simulator"};

enum exit_status lc3_grade_operand(const struct settings *settings, struct terminal *messages,
                                   struct error *error) {
  struct settings own = *settings;
  return session_run(
      &(struct session){.settings = &own, .frontend = &lc3_frontend, .terminal = messages}, error);
}

enum exit_status lc3_grade(const struct settings *settings, const struct lc3_task *task,
                           const char *out, double started, struct terminal *messages,
                           const char **unchecked, struct error *error) {
  const char *path = task->student->path;
  struct settings own = *settings;
  own.operands = (string_vector){.at = &path, .count = 1};
  own.out = out;
  own.jobs = 1;
  own.quiet |= !messages;
  own.explore.started = started;
  struct grading grading = {.task = task};
  struct session session = {
      .settings = &own, .frontend = &lc3_frontend, .own = &grading, .terminal = messages};
  enum exit_status status = session_run(&session, error);
  *unchecked = grading.unchecked;
  return status;
}
