// Grades a folder of submissions. Each has a process of its own, so none can stop the others.
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/text.h"
#include "cli/lc3/lc3.h"
#include "command/machine.h"
#include "command/options.h"
#include "command/signals.h"
#include "report/lc3/feedback.h"
#include "report/totals.h"
#include "store/folder.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_SECONDS = 10, POLL_MICROSECONDS = 2000 };

struct worker {
  pid_t process; // 0 if it is free
  struct grade *grade;
  double started;
  // Its process writes these.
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

static void start(struct batch *batch, struct worker *worker, struct grade *grade) {
  if (grade->cause) {
    if (!batch->settings.quiet)
      terminal_line(batch->terminal, STYLE_PLAIN, "%s: not graded: %s", grade->name, grade->cause);
    return;
  }
  *worker = (struct worker){.grade = grade, .started = clock_seconds()};
  pid_t process = fork();
  if (!process) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    _exit((int)grade_here(batch, grade->name, worker));
  }
  worker->process = process > 0 ? process : 0;
  if (process < 0)
    grade->cause = xformat("cannot start a process: %s", strerror(errno));
}

static void finish(struct batch *batch, struct worker *worker, int ending) {
  static const char *const words[] = {"no issue", "issues", "cannot be run", "Tine failed",
                                      "unknown"};
  struct grade *grade = worker->grade;
  bool has_exited = WIFEXITED(ending) && WEXITSTATUS(ending) <= STATUS_UNKNOWN;
  grade->status = has_exited ? WEXITSTATUS(ending) : STATUS_TINE_FAILED;
  grade->is_invalid = grade->status == STATUS_BAD_INPUT && worker->is_invalid;
  grade->unchecked = worker->unchecked;
  grade->seconds = clock_seconds() - worker->started;
  if (grade->status == STATUS_BAD_INPUT || grade->status == STATUS_TINE_FAILED)
    grade->cause =
        xstrdup(*worker->error.message ? worker->error.message : "its process was ended");
  worker->process = 0;
  if (!batch->settings.quiet)
    terminal_line(batch->terminal, STYLE_PLAIN, "%s: %s", grade->name,
                  grade->status == STATUS_CLEAN && grade->unchecked ? "unchecked"
                                                                    : words[grade->status]);
}

// Returns whether the worker is still busy.
static bool tend(struct batch *batch, struct worker *worker, bool must_stop) {
  int ending = 0;
  if (worker->process && waitpid(worker->process, &ending, WNOHANG) == worker->process)
    finish(batch, worker, ending);
  if (!worker->process)
    return false;
  if (clock_seconds() > worker->started + lc3_time_limit(&batch->settings) + GRACE_SECONDS)
    kill(worker->process, SIGKILL);
  else if (must_stop)
    kill(worker->process, SIGTERM);
  return true;
}

static bool grade_all(struct batch *batch, size_t jobs, struct error *error) {
  struct worker *workers =
      mmap(NULL, jobs * sizeof *workers, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (workers == MAP_FAILED)
    return fail(error, "cannot share memory with workers: %s", strerror(errno));
  const atomic_int *stop = signals_catch_stop();
  size_t next = 0;
  for (bool is_busy = true; is_busy; usleep(POLL_MICROSECONDS)) {
    is_busy = false;
    for (size_t i = 0; i < jobs; i++)
      if (tend(batch, &workers[i], *stop)) {
        is_busy = true;
      } else if (next < batch->grades.count && !*stop) {
        start(batch, &workers[i], &batch->grades.at[next++]);
        is_busy = true;
      }
  }
  for (; next < batch->grades.count; next++)
    if (!batch->grades.at[next].cause)
      batch->grades.at[next].cause = xstrdup("the batch was interrupted first");
  munmap(workers, jobs * sizeof *workers);
  return true;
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
    status = grade_all(&batch, jobs, error) ? conclude(&batch, error) : STATUS_TINE_FAILED;
    free(claim.path);
  }
  VECTOR_EACH (grade, batch.grades) {
    free(grade->name);
    free(grade->cause);
  }
  VECTOR_FREE(batch.grades);
  return status;
}
