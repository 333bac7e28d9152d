// tine study: measures the cells of a plan that its folder does not have yet, and reports on all.
#include "base/system/file.h"
#include "base/text.h"
#include "report/study/page.h"
#include "session/run_files.h"
#include "study/journal.h"
#include "study/plan.h"
#include "study/workers.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct task {
  size_t cell;
  uint64_t key;
  struct experiment experiment;
};

struct study {
  const struct settings *settings;
  struct terminal *terminal;
  struct error *error;
  char *folder_name, *folder; // as the user knows it, and absolute
  struct plan plan;
  struct laboratory laboratory;
  struct journal journal;
  uint64_t engine;
  VECTOR(struct task) tasks;
  bool journal_failed;
};

static bool load_plan(struct study *study) {
  const struct settings *settings = study->settings;
  if (settings->operands.count != 1)
    return fail(study->error, "name one plan, as in 'tine study passes.plan'");
  const char *path = settings->operands.at[0], *name = file_base_name(path);
  int stem = (int)(strlen(name) - (file_has_suffix(name, ".plan") ? strlen(".plan") : 0));
  study->folder_name =
      settings->out ? xstrdup(settings->out) : xformat("tine-study-%.*s", stem, name);
  study->folder = file_absolute(study->folder_name);
  if (!plan_read(path, &study->plan, study->error))
    return false;
  if (study->plan.test_seconds > 0)
    study->laboratory.test_seconds = study->plan.test_seconds;
  const char *directory = settings->directory ? settings->directory : study->plan.directory;
  if (chdir(directory) != 0)
    return fail(study->error, "cannot enter %s: %s; --directory says where the programs are",
                directory, strerror(errno));
  return plan_resolve(&study->plan, study->error);
}

static void print_size(struct study *study) {
  size_t cells = grid_cell_count(&study->plan.grid);
  double seconds = 0;
  for (size_t cell = 0; cell < cells; cell++) {
    struct experiment experiment = plan_experiment(&study->plan, cell);
    seconds += experiment.seconds;
    VECTOR_FREE(experiment.options);
  }
  char *time = duration_text(seconds);
  struct terminal output = terminal_open(stdout);
  terminal_line(&output, STYLE_PLAIN, "%zu cells, whose time limits add up to %s", cells, time);
  free(time);
}

// What decides a program's results, apart from the command line of its runs.
static uint64_t hash_program(const struct study *study, const struct plan_program *program) {
  char *method = study->plan.grid.to_completion
                     ? xstrdup("completion")
                     : xformat("coverage %.3f", study->laboratory.test_seconds);
  uint64_t hash = journal_hash_text(0, method);
  free(method);
  VECTOR_EACH (input, program->settings.operands)
    hash = journal_hash_file(hash, *input);
  hash = run_files_hash(hash, &program->settings);
  VECTOR_EACH (source, program->target.sources)
    hash = journal_hash_text(hash, *source);
  return program->target.native ? journal_hash_file(hash, program->target.native) : hash;
}

// Takes from the journal what it has, and makes a task of every other cell.
static void find_tasks(struct study *study) {
  struct grid *grid = &study->plan.grid;
  VECTOR(uint64_t) hashes = {0};
  VECTOR_EACH (program, study->plan.programs)
    VECTOR_PUSH(hashes, hash_program(study, program));
  study->engine = journal_hash_file(0, study->laboratory.tine);
  grid->cells = xcalloc(grid_cell_count(grid), sizeof *grid->cells);
  size_t foreign = 0;
  for (size_t cell = 0; hashes.at && cell < grid_cell_count(grid); cell++) {
    struct task task = {cell, .experiment = plan_experiment(&study->plan, cell)};
    char *command = experiment_describe(&task.experiment);
    task.key = journal_hash_text(hashes.at[grid_point_of(grid, cell).on[AXIS_PROGRAM]], command);
    free(command);
    const struct journal_entry *entry = journal_find(&study->journal, task.key);
    if (entry) {
      grid->cells[cell] = entry->measurement;
      foreign += entry->engine != study->engine;
      VECTOR_FREE(task.experiment.options);
    } else {
      VECTOR_PUSH(study->tasks, task);
    }
  }
  VECTOR_FREE(hashes);
  size_t kept = grid_cell_count(grid) - study->tasks.count;
  if (kept && !study->settings->quiet)
    terminal_line(study->terminal, STYLE_PLAIN, "Continuing: %zu of %zu cells are already measured",
                  kept, grid_cell_count(grid));
  if (!foreign)
    return;
  char *text = xformat("another build of Tine measured %zu of the cells; to measure them again, "
                       "name a new folder with --out",
                       foreign);
  terminal_message(study->terminal, STYLE_CAUTION, "warning", text);
  free(text);
}

// A program that does not build has failed cells, like one that does not run.
static void build_natives(struct study *study) {
  VECTOR_EACH (program, study->plan.programs) {
    struct target *target = &program->target;
    bool needed = false;
    VECTOR_EACH (task, study->tasks)
      needed |= task->experiment.target == target && task->experiment.replays && !target->native;
    struct error cause = {""};
    if (needed)
      target->native = laboratory_build_native(&study->laboratory, &program->settings, &cause);
    VECTOR_EACH (task, study->tasks)
      if (needed && !target->native && task->experiment.target == target)
        study->plan.grid.cells[task->cell] = measurement_of_failure(&study->laboratory, &cause);
  }
}

static struct measurement run_task(void *context, size_t number) {
  const struct study *study = context;
  const struct task *task = &study->tasks.at[number];
  const struct measurement *known = &study->plan.grid.cells[task->cell];
  return known->state == MEASUREMENT_FAILED ? *known
                                            : experiment_run(&study->laboratory, &task->experiment);
}

static bool finish_task(void *context, size_t number, const struct measurement *measurement) {
  struct study *study = context;
  const struct task *task = &study->tasks.at[number];
  study->plan.grid.cells[task->cell] = *measurement;
  char *command = experiment_describe(&task->experiment);
  if (measurement->state == MEASUREMENT_FAILED) {
    terminal_message(study->terminal, STYLE_CAUTION, "a cell failed", measurement->problem);
    terminal_line(study->terminal, STYLE_FAINT, "    %s", command);
  }
  struct journal_entry entry = {*measurement, study->engine};
  study->journal_failed |=
      !journal_append(&study->journal, task->key, &entry, command, study->error);
  free(command);
  return !study->journal_failed;
}

static bool save(const struct study *study, const char *name,
                 void (*write_text)(const struct grid *, byte_vector *)) {
  byte_vector text = {0};
  write_text(&study->plan.grid, &text);
  char *path = file_join(study->folder, name);
  bool saved = file_write(path, text.at, text.count, study->error);
  free(path);
  VECTOR_FREE(text);
  return saved;
}

static enum exit_status conclude(const struct study *study) {
  const struct grid *grid = &study->plan.grid;
  if (study->journal_failed || !save(study, "results.csv", grid_write_csv) ||
      !save(study, "report.html", page_write_study))
    return STATUS_TINE_FAILED;
  size_t cells = grid_cell_count(grid), usable = 0, failed = 0, pending = 0;
  for (size_t cell = 0; cell < cells; cell++) {
    usable += grid_is_usable(grid, cell);
    failed += grid->cells[cell].state == MEASUREMENT_FAILED;
    pending += grid->cells[cell].state == MEASUREMENT_PENDING;
  }
  if (!study->settings->quiet) {
    terminal_print(study->terminal, STYLE_STRONG, "%zu of %zu cells measured, %zu failed", usable,
                   cells, failed);
    if (usable + failed + pending < cells)
      terminal_print(study->terminal, STYLE_STRONG, ", %zu did not finish",
                     cells - usable - failed - pending);
    terminal_line(study->terminal, STYLE_PLAIN, "; see report.html and results.csv in %s",
                  study->folder_name);
  }
  if (!pending)
    return failed ? STATUS_FINDINGS : STATUS_CLEAN;
  fail(study->error, "the study was interrupted; the same command continues it");
  return STATUS_TINE_FAILED;
}

static enum exit_status conduct(struct study *study) {
  const struct settings *settings = study->settings;
  if (!laboratory_open(&study->laboratory, settings, study->error) || !load_plan(study))
    return STATUS_BAD_INPUT;
  if (settings->dry_run) {
    print_size(study);
    return STATUS_CLEAN;
  }
  if (!journal_open(&study->journal, study->folder, study->error))
    return STATUS_BAD_INPUT;
  find_tasks(study);
  build_natives(study);
  work_run(&(struct work){.count = study->tasks.count,
                          .jobs = settings->jobs,
                          .context = study,
                          .run = run_task,
                          .finish = finish_task,
                          .stop = study->laboratory.stop,
                          .terminal = settings->quiet ? NULL : study->terminal,
                          .done_before = grid_cell_count(&study->plan.grid) - study->tasks.count});
  return conclude(study);
}

enum exit_status command_study(const struct settings *settings, struct terminal *messages,
                               struct error *error) {
  struct study study = {.settings = settings, .terminal = messages, .error = error};
  enum exit_status status = conduct(&study);
  VECTOR_EACH (task, study.tasks)
    VECTOR_FREE(task->experiment.options);
  VECTOR_FREE(study.tasks);
  journal_close(&study.journal);
  laboratory_close(&study.laboratory);
  free(study.plan.grid.cells);
  plan_free(&study.plan);
  free(study.folder);
  free(study.folder_name);
  return status;
}
