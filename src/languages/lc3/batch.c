// Grades a folder of submissions. Each has a process of its own, so none can stop the others.
#include "languages/lc3/batch.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/process_pool.h"
#include "base/text.h"
#include "command/machine.h"
#include "command/options.h"
#include "command/signals.h"
#include "report/lc3/feedback.h"
#include "report/totals.h"
#include "store/folder.h"

#include <errno.h>
#include <sys/stat.h>

enum { GRACE_SECONDS = 10 };

// What a submission's process hands back.
struct worker {
  enum exit_status status;
  struct error error;
  const char *unchecked;
  bool is_invalid;
};

struct batch {
  struct settings settings;
  struct lc3_task *task;
  struct terminal *terminal;
  const char *folder, *out;
  grade_vector grades;
};

static enum exit_status refuse(const char *out, const char *name, struct worker *worker) {
  struct error failure;
  if (file_make_folder(out, &failure) &&
      feedback_write_refusal(out, name, worker->error.message, &failure)) {
    worker->is_invalid = true;
    return STATUS_BAD_INPUT;
  }
  worker->error = failure;
  return STATUS_TINE_FAILED;
}

// A link could lead to the gold program, which the report would then quote.
static bool submit(struct lc3_task *task, const char *path, struct error *error) {
  struct stat link;
  return lstat(path, &link) == 0 && S_ISLNK(link.st_mode)
             ? fail(error, "%s is a link", path)
             : lc3_task_submit(task, path, false, error);
}

static enum exit_status grade_here(struct batch *batch, const char *name, struct worker *worker) {
  char *path = file_join(batch->folder, name), *out = file_join(batch->out, name);
  struct error *error = &worker->error;
  enum exit_status status = STATUS_BAD_INPUT;
  errno = 0;
  if (text_starts_with(name, "grades.csv/")) { // its run folder would take the table's place
    worker->is_invalid = !fail(error, "a submission's folder cannot be called grades.csv");
  } else if (submit(batch->task, path, error)) {
    lc3_task_add_keys(batch->task);
    status = lc3_grade(&batch->settings, batch->task, out, clock_seconds(), NULL,
                       &worker->unchecked, error);
    if (status == STATUS_BAD_INPUT && !is_run_folder(out)) // it could not be made
      status = STATUS_TINE_FAILED;
  } else {
    // Only what the file holds makes it invalid. A failed system call is the machine's doing.
    status = errno ? STATUS_TINE_FAILED : refuse(out, name, worker);
  }
  free(out);
  free(path);
  return status;
}

static void run_task(void *context, size_t task, void *result) {
  struct batch *batch = context;
  struct worker *worker = result;
  if (!batch->grades.at[task].cause)
    worker->status = grade_here(batch, batch->grades.at[task].name, worker);
}

static bool finish_task(void *context, size_t task, double seconds, const void *result,
                        const char *failure) {
  static const char *const words[] = {"no issue", "issues", "cannot be run", "Tine failed",
                                      "unknown"};
  struct batch *batch = context;
  struct grade *grade = &batch->grades.at[task];
  if (grade->cause) {
    if (!batch->settings.quiet)
      terminal_line(batch->terminal, STYLE_PLAIN, "%s: not graded: %s", grade->name, grade->cause);
    return true;
  }
  const struct worker *worker = result ? result : &(struct worker){.status = STATUS_TINE_FAILED};
  grade->status = worker->status;
  grade->is_invalid = grade->status == STATUS_BAD_INPUT && worker->is_invalid;
  grade->unchecked = worker->unchecked;
  grade->seconds = seconds;
  if (grade->status == STATUS_BAD_INPUT || grade->status == STATUS_TINE_FAILED)
    grade->cause = xstrdup(*worker->error.message ? worker->error.message : failure);
  if (!batch->settings.quiet)
    terminal_line(batch->terminal, STYLE_PLAIN, "%s: %s", grade->name,
                  grade->status == STATUS_CLEAN && grade->unchecked ? "unchecked"
                                                                    : words[grade->status]);
  return true;
}

static void grade_all(struct batch *batch, size_t jobs) {
  size_t next = process_pool_run(
      &(struct tasks){batch->grades.count, jobs, sizeof(struct worker),
                      .max_seconds = lc3_time_limit(&batch->settings) + GRACE_SECONDS,
                      signals_catch_stop(), batch, run_task, finish_task});
  for (; next < batch->grades.count; next++)
    if (!batch->grades.at[next].cause)
      batch->grades.at[next].cause = xstrdup("the batch was interrupted first");
}

static size_t count_jobs(const struct batch *batch) {
  size_t jobs = batch->settings.jobs;
  if (!options_given(&batch->settings, "--jobs"))
    jobs = machine_cores();
  return max_u64(1, min_u64(jobs, batch->grades.count));
}

static enum exit_status conclude(struct batch *batch, struct error *error) {
  size_t counts[STATUS_UNKNOWN + 1] = {0};
  if (!grades_write(batch->out, &batch->grades, error))
    return STATUS_TINE_FAILED;
  const char *unchecked = NULL;
  VECTOR_EACH (grade, batch->grades) {
    counts[grade->status]++;
    unchecked = grade->unchecked ? grade->unchecked : unchecked;
  }
  if (unchecked)
    terminal_message(batch->terminal, STYLE_CAUTION, "warning", unchecked);
  if (!batch->settings.quiet)
    terminal_line(
        batch->terminal, STYLE_STRONG,
        "%zu submission%s: %zu with issues, and %zu that could not be run; see %s/grades.csv",
        batch->grades.count, plural(batch->grades.count), counts[STATUS_FINDINGS],
        counts[STATUS_BAD_INPUT], batch->out);
  if (counts[STATUS_TINE_FAILED]) {
    fail(error, "%zu of the submissions were not graded; grades.csv says why",
         counts[STATUS_TINE_FAILED]);
    return STATUS_TINE_FAILED;
  }
  return counts[STATUS_FINDINGS] || counts[STATUS_BAD_INPUT] ? STATUS_FINDINGS
         : counts[STATUS_UNKNOWN]                            ? STATUS_UNKNOWN
                                                             : STATUS_CLEAN;
}

enum exit_status lc3_grade_folder(const struct settings *settings, struct lc3_task *task,
                                  struct terminal *messages, struct error *error) {
  enum { LEAST_MEMORY = 64 << 20 };
  struct batch batch = {*settings, task, messages, .folder = settings->operands.at[0]};
  struct folder_claim claim = {0};
  enum exit_status status = STATUS_BAD_INPUT;
  if (submissions_list(settings, &batch.grades, error) &&
      folder_claim(settings->out, true, &claim, error)) {
    size_t jobs = count_jobs(&batch);
    uint64_t *memory = &batch.settings.explore.max_memory;
    *memory = max_u64(*memory / jobs, min_u64(*memory, LEAST_MEMORY));
    batch.out = claim.path;
    if (!settings->out)
      folder_link_as_last(&claim);
    grade_all(&batch, jobs);
    status = conclude(&batch, error);
    free(claim.path);
  }
  VECTOR_EACH (grade, batch.grades) {
    free(grade->name);
    free(grade->cause);
  }
  VECTOR_FREE(batch.grades);
  return status;
}
