// tine lc3: feedback on LC-3 assembly.
#include "cli/lc3/lc3.h"
#include "cli/outputs.h"

#include "base/system/file.h"
#include "command/options.h"
#include "command/suggestion.h"
#include "session/session.h"

#include <string.h>

static bool write_object(const struct lc3_source *source, const struct settings *settings,
                         struct error *error) {
  const char *out = settings->out;
  if (source->is_object)
    return fail(error, "%s is already assembled", source->path);
  if (source->segments.count != 1)
    return fail(error, "%s has %zu .ORIG lines, and an .obj file holds one", source->path,
                source->segments.count);
  char *stem = lc3_source_stem(source), *name = xformat("%s.obj", stem);
  char *path = out ? file_join(out, name) : file_beside(source->path, name);
  byte_vector bytes = {0};
  lc3_write_object(source, source->segments.at, NULL, &bytes);
  bool written = output_check(settings, "--assemble", path, error) &&
                 (!out || file_make_folder(out, error)) &&
                 file_write(path, bytes.at, bytes.count, error);
  VECTOR_FREE(bytes);
  free(path);
  free(name);
  free(stem);
  return written;
}

static enum exit_status assemble(const struct settings *settings, struct error *error) {
  VECTOR_EACH (path, settings->operands) {
    struct lc3_source *source = lc3_source_load(*path, error);
    bool written = source && write_object(source, settings, error);
    lc3_source_free(source);
    if (!written)
      return STATUS_BAD_INPUT;
  }
  return STATUS_CLEAN;
}

static bool silence(struct lc3_task *task, const char *name, struct error *error) {
  struct lc3_rule *rule = lc3_task_rule(task, name);
  if (rule)
    return lc3_rule_set_level(task, rule, "none", error);
  struct suggestion suggestion = {.typed = name};
  VECTOR_EACH (other, task->rules)
    suggestion_consider(&suggestion, other->name);
  return suggestion.best
             ? fail(error, "--no-check does not take '%s'; did you mean '%s'?", name,
                    suggestion.best)
             : fail(error, "--no-check takes kinds of issue, such as wild-read, and not '%s'",
                    name);
}

// The command line overrides the rules, which override annotations.
static bool apply_options(const struct settings *settings, struct lc3_task *task,
                          struct error *error) {
  const struct lc3_settings *own = &settings->lc3;
  bool applied = !own->rules || lc3_read_rules(task, own->rules, error);
  task->max_steps = options_given(settings, "--max-steps") ? own->max_steps : task->max_steps;
  task->max_output = options_given(settings, "--max-output") ? own->max_output : task->max_output;
  task->max_keys = options_given(settings, "--max-keys") ? own->max_keys : task->max_keys;
  VECTOR_EACH (list, own->unchecked) {
    char *copy = xstrdup(*list), *rest = copy;
    while (applied && rest)
      applied = silence(task, strsep(&rest, ","), error);
    free(copy);
  }
  return applied && lc3_task_check_limits(task, error);
}

static bool check_settings(const struct settings *settings, struct error *error) {
  if (!settings->operands.count)
    return fail(error,
                "no program; name one, as in 'tine lc3 student.asm --gold gold.asm input.asm'");
  technique_set wanted = settings->explore.insisted & settings->explore.solver.techniques;
  if (wanted & REDUCING_TECHNIQUES)
    return fail(error, "lc3 counts each path's steps and looks at each for the smallest input, so "
                       "it cannot go with --enable merge, prune or summaries");
  struct settings shared = *settings;
  shared.explore.exact = false;
  shared.explore.solver.dumps_queries = false;
  return session_check_settings(&shared, error);
}

// With no gold program, the file is its author's own test, and its annotations count.
static enum exit_status grade_one(const struct settings *settings, struct lc3_task *task,
                                  struct terminal *messages, struct error *error) {
  if (!lc3_task_submit(task, settings->operands.at[0], !task->gold, error) ||
      !apply_options(settings, task, error))
    return STATUS_BAD_INPUT;
  lc3_task_add_keys(task);
  return lc3_grade(settings, task, settings->out, settings->explore.started, messages,
                   &(const char *){NULL}, error);
}

enum exit_status command_lc3(const struct settings *settings, struct terminal *messages,
                             struct error *error) {
  if (!check_settings(settings, error))
    return STATUS_BAD_INPUT;
  if (settings->lc3.assembles)
    return assemble(settings, error);
  struct lc3_task task;
  lc3_task_init(&task);
  string_vector inputs = {.at = settings->operands.at + 1, .count = settings->operands.count - 1};
  enum exit_status status = STATUS_BAD_INPUT;
  bool is_loaded = lc3_task_load(&task, &inputs, settings->lc3.gold, error);
  if (is_loaded && !file_is_folder(settings->operands.at[0]))
    status = grade_one(settings, &task, messages, error);
  else if (is_loaded && apply_options(settings, &task, error))
    status = lc3_grade_folder(settings, &task, messages, error);
  lc3_task_free(&task);
  return status;
}
