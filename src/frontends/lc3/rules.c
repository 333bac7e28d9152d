// Reads an assignment's file of rules. Keys may be added within a format; none changes its meaning.
#include "base/system/file.h"
#include "frontends/lc3/task.h"

#include <jansson.h>
#include <string.h>

enum { RULES_FORMAT = 1 };

static bool read_issue(struct lc3_task *task, const char *name, json_t *entry,
                       struct error *error) {
  struct lc3_rule *rule = lc3_task_rule(task, name);
  const char *level = NULL, *title = NULL, *hint = NULL;
  json_error_t cause;
  if (!rule)
    return fail(error, "there is no issue called '%s'", name);
  if (json_unpack_ex(entry, &cause, JSON_STRICT, "{s?s s?s s?s}", "level", &level, "title", &title,
                     "hint", &hint))
    return fail(error, "'%s' takes a level, a title and a hint, each as text: %s", name,
                cause.text);
  rule->title = title ? names_intern(&task->names, title) : rule->title;
  rule->hint = hint ? names_intern(&task->names, hint) : rule->hint;
  return !level || lc3_rule_set_level(task, rule, level, error);
}

static bool read_all(struct lc3_task *task, json_t *root, struct error *error) {
  json_int_t format = json_integer_value(json_object_get(root, "format"));
  if (format != RULES_FORMAT)
    return fail(error, "it must have \"format\": %d, the one that this Tine reads", RULES_FORMAT);
  json_int_t steps = (json_int_t)task->max_steps, output = (json_int_t)task->max_output,
             keys = (json_int_t)task->max_keys;
  json_t *issues = NULL, *entry;
  json_error_t cause;
  if (json_unpack_ex(root, &cause, JSON_STRICT, "{sI s?I s?I s?I s?o}", "format", &format,
                     "max_steps", &steps, "max_output", &output, "max_keys", &keys, "issues",
                     &issues))
    return fail(error, "it takes max_steps, max_output, max_keys and issues: %s", cause.text);
  task->max_steps = (uint64_t)steps;
  task->max_output = (uint64_t)output;
  task->max_keys = (uint64_t)keys;
  if (issues && !json_is_object(issues))
    return fail(error, "\"issues\" must be an object, with a key for each issue");
  const char *name;
  json_object_foreach(issues, name, entry) {
    if (!read_issue(task, name, entry, error))
      return false;
  }
  return lc3_task_check_limits(task, error);
}

bool lc3_read_rules(struct lc3_task *task, const char *path, struct error *error) {
  byte_vector text = {0};
  json_error_t syntax;
  struct error cause;
  bool read = file_read_text(path, &text, error);
  json_t *root =
      read ? json_loadb((char *)text.at, text.count, JSON_REJECT_DUPLICATES, &syntax) : NULL;
  read = read && (root || fail(error, "%s:%d: %s", path, syntax.line, syntax.text)) &&
         (read_all(task, root, &cause) || fail(error, "%s: %s", path, cause.message));
  json_decref(root);
  VECTOR_FREE(text);
  return read;
}
