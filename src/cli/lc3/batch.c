// Grades a folder of submissions. Each has a process of its own, so none can stop the others.
#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/lc3/lc3.h"
#include "cli/options.h"
#include "cli/signals.h"
#include "report/lc3/feedback.h"
#include "report/totals.h"
#include "store/folder.h"

#include <dirent.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_SECONDS = 10, POLL_MICROSECONDS = 2000, MOST_SUBMISSIONS = 100000 };

struct worker {
  pid_t process; // 0 if it is free
  struct grade *grade;
  double started;
  struct error error; // the one thing that its process writes here
};

struct batch {
  struct settings settings;
  struct lc3_task *task;
  struct terminal *terminal;
  const char *folder, *out;
  grade_vector grades;
};

static bool has_suffix(const char *name, const char *suffix) {
  const char *dot = strrchr(name, '.');
  return dot && strcasecmp(dot, suffix) == 0;
}

static bool has_sibling(const char *path, const char *suffix) {
  char *sibling = xformat("%.*s%s", (int)(strrchr(path, '.') - path), path, suffix);
  bool exists = file_exists(sibling);
  free(sibling);
  return exists;
}

// An .obj beside its .asm is not a second submission, and the instructor's files are none.
static bool is_submission(const struct batch *batch, const char *path) {
  const struct settings *settings = &batch->settings;
  bool is_one = has_suffix(path, ".asm");
  if (has_suffix(path, ".obj")) {
    is_one = !has_sibling(path, ".asm") && !has_sibling(path, ".ASM");
  }
  struct stat status;
  if (!is_one || (lstat(path, &status) == 0 && S_ISLNK(status.st_mode)))
    return is_one;
  for (size_t i = 1; i < settings->operands.count; i++)
    is_one &= !file_is_same(path, settings->operands.at[i]);
  return is_one && !(settings->lc3.gold && file_is_same(path, settings->lc3.gold));
}

// Hidden files, links to folders, and run folders are passed over.
static bool list_submissions(struct batch *batch, const char *within, struct error *error) {
  char *folder = file_join(batch->folder, within);
  struct dirent **entries = NULL;
  int count = is_run_folder(folder) ? 0 : scandir(folder, &entries, NULL, alphasort);
  bool listed = count >= 0 || *within || fail(error, "cannot read %s: %s", folder, strerror(errno));
  if (count < 0 && *within) // it gets a row, which says so
    VECTOR_PUSH(batch->grades, (struct grade){.name = xstrdup(within)});
  for (int i = 0; i < count; i++) {
    char *name = file_join(within, entries[i]->d_name), *path = file_join(batch->folder, name);
    struct stat status;
    bool is_shown = listed && entries[i]->d_name[0] != '.' && lstat(path, &status) == 0;
    if (is_shown && S_ISDIR(status.st_mode))
      listed = list_submissions(batch, name, error);
    else if (is_shown && is_submission(batch, path))
      VECTOR_PUSH(batch->grades, (struct grade){.name = xstrdup(name)});
    free(path);
    free(name);
    free(entries[i]);
  }
  free((void *)entries);
  free(folder);
  return listed && (batch->grades.count <= MOST_SUBMISSIONS ||
                    fail(error, "%s has over %d submissions", batch->folder, MOST_SUBMISSIONS));
}

// A link could lead to the gold program, which the report would then quote.
static enum exit_status grade_here(struct batch *batch, const char *name, struct error *error) {
  char *path = file_join(batch->folder, name), *out = file_join(batch->out, name);
  struct stat link;
  enum exit_status status = STATUS_BAD_INPUT;
  if (text_starts_with(name, "grades.csv/")) { // its run folder would take the table's place
    fail(error, "a submission's folder cannot be called grades.csv");
  } else if (lstat(path, &link) == 0 && S_ISLNK(link.st_mode)
                 ? fail(error, "%s is a link", path)
                 : lc3_task_submit(batch->task, path, false, error)) {
    lc3_task_add_keys(batch->task);
    status = lc3_grade(&batch->settings, batch->task, out, clock_seconds(), NULL, error);
  } else if (file_make_folder(out, &(struct error){""})) {
    feedback_write_refusal(out, name, error->message, &(struct error){""});
  }
  free(out);
  free(path);
  return status;
}

static void start(struct batch *batch, struct worker *worker, struct grade *grade) {
  *worker = (struct worker){.grade = grade, .started = clock_seconds()};
  pid_t process = fork();
  if (!process) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    _exit((int)grade_here(batch, grade->name, &worker->error));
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
  grade->seconds = clock_seconds() - worker->started;
  if (grade->status == STATUS_BAD_INPUT || grade->status == STATUS_TINE_FAILED)
    grade->cause =
        xstrdup(*worker->error.message ? worker->error.message : "its process was ended");
  worker->process = 0;
  if (!batch->settings.quiet)
    terminal_line(batch->terminal, STYLE_PLAIN, "%s: %s", grade->name, words[grade->status]);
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
  VECTOR_EACH (grade, batch->grades)
    grade->status = STATUS_TINE_FAILED;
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
    batch->grades.at[next].cause = xstrdup("the batch was interrupted first");
  munmap(workers, jobs * sizeof *workers);
  return true;
}

static size_t count_jobs(const struct batch *batch) {
  cpu_set_t cores;
  size_t jobs = batch->settings.jobs;
  if (!options_given(&batch->settings, "--jobs") && sched_getaffinity(0, sizeof cores, &cores) == 0)
    jobs = (size_t)CPU_COUNT(&cores);
  return max_u64(1, min_u64(jobs, batch->grades.count));
}

static enum exit_status conclude(const struct batch *batch, struct error *error) {
  size_t counts[STATUS_UNKNOWN + 1] = {0};
  VECTOR_EACH (grade, batch->grades)
    counts[grade->status]++;
  if (!grades_write(batch->out, &batch->grades, error))
    return STATUS_TINE_FAILED;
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
  if (list_submissions(&batch, "", error) &&
      (batch.grades.count || fail(error, "%s has no .asm or .obj file to grade", batch.folder)) &&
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
