// Makes a task from the instructor's files and the options.
#include "command/options.h"
#include "command/suggestion.h"
#include "languages/lc3/lc3.h"

#include <string.h>

bool lc3_load_assignment(const struct settings *settings, struct lc3_task *task,
                         struct error *error) {
  string_vector inputs = {.at = settings->operands.at + 1, .count = settings->operands.count - 1};
  return lc3_task_load(task, &inputs, settings->lc3.gold, error);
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

bool lc3_apply_options(const struct settings *settings, struct lc3_task *task,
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
