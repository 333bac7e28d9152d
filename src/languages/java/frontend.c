// The front end for Java.
#include "base/system/file.h"
#include "base/text.h"
#include "command/options.h"
#include "frontends/table.h"
#include "languages/java/java.h"
#include "languages/java/literals.h"
#include "languages/java/phrases.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// Unless --max-elements is given. A bound that is one less than a power of two costs no constraint.
enum { LONGEST_PARAMETER = 15, LONGEST_STRING = 127 };

static bool open_run(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  if (settings->cluster)
    return fail(error, "Java does not run under MPI; use --jobs, or tine split");
  if (settings->driver.compares && !settings->driver.function)
    return fail(error, "in Java, tine diff needs --function");
  VECTOR_EACH (word, settings->program_arguments)
    if (text_starts_with(*word, "--sym-") || text_starts_with(*word, "-sym-"))
      return fail(error, "%s is not for Java; use --function, or the class tine.Tine", *word);
  return settings->driver.max_elements <= UINT16_MAX ||
         fail(error, "--max-elements is at most 65535 for Java");
}

// Adds the operands and the libraries to the class path, and looks for the entry among the first.
static bool add_inputs(struct session *session, struct java_inputs *inputs, string_vector operands,
                       struct error *error) {
  const struct settings *settings = session->settings;
  struct jvm_task *task = &((struct java_run *)session->own)->task;
  if (!java_inputs_read(inputs, operands, settings->class_path, session->stop, error) ||
      (!task->classes && !(task->classes = java_open_classes(error))))
    return false;
  struct class_path *path = &task->classes->path;
  uint32_t first = (uint32_t)path->roots.count, end = first + (uint32_t)inputs->own_roots;
  path->is_in_old = settings->driver.compares && !task->entry;
  VECTOR_EACH (source, inputs->sources)
    VECTOR_PUSH(session->included, *source);
  VECTOR_EACH (file, inputs->files)
    VECTOR_PUSH(session->included, *file);
  VECTOR_EACH (root, inputs->roots)
    if (!class_path_add(path, *root, FROM_USER, error))
      return false;
  const char *function = settings->driver.function;
  return task->entry ? jvm_find_new_entry(task, function, first, end, error)
                     : jvm_find_entry(task, function, inputs->main_class, first, end, error);
}

static bool add_versions(struct session *session, struct error *error) {
  struct java_run *own = session->own;
  string_vector old = java_version_operands(session->settings->operands, true),
                current = java_version_operands(session->settings->operands, false);
  bool are_added = add_inputs(session, &own->old_inputs, old, error) &&
                   add_inputs(session, &own->inputs, current, error);
  VECTOR_FREE(old);
  VECTOR_FREE(current);
  return are_added;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it has the type of the operation
static struct program *load(struct session *session, struct terms *terms, byte_vector *copy,
                            struct error *error) {
  struct java_run *own = session->own;
  const struct settings *settings = session->settings;
  const struct driver_options *driver = &settings->driver;
  struct jvm_task *task = &own->task;
  (void)copy;
  if (!(driver->compares ? add_versions(session, error)
                         : add_inputs(session, &own->inputs, settings->operands, error)))
    return NULL;
  task->most_elements = (uint32_t)driver->max_elements;
  task->longest_string = options_given(settings, "--max-elements") ? task->most_elements
                         : task->kind >= ENTRY_FUNCTION            ? LONGEST_PARAMETER
                                                                   : LONGEST_STRING;
  task->depth = (uint32_t)min_u64(driver->depth, INT16_MAX);
  task->has_nulls = driver->nulls != NULLS_TESTED;
  task->has_aliases = driver->aliases != ALIASES_NONE;
  task->sources = own->inputs.sources;
  task->source_roots = own->inputs.source_roots;
  task->old_sources = own->old_inputs.sources;
  return jvm_load(task, terms, error);
}

// The class of the tests lies in the package of the class that was named.
static const char *package_of(struct session *session) {
  const struct jvm_task *task = &((struct java_run *)session->own)->task;
  const char *name = class_shown_name(task->classes, task->receiver->name),
             *dot = strrchr(name, '.');
  return names_intern_span(&session->names, name, dot ? (size_t)(dot - name) : 0);
}

// Replay finds the class path among the compiler's flags, and the package in place of an entry.
static void describe(struct session *session, struct run_setup *setup) {
  struct java_run *own = session->own;
  const char *function = session->settings->driver.function;
  if (function && own->task.kind >= ENTRY_FUNCTION)
    VECTOR_PUSH(own->options, names_adopt(&session->names, xformat("--function=%s", function)));
  if (session->settings->driver.compares)
    VECTOR_PUSH(own->options, "--diff");
  setup->compiler_flags = session->settings->class_path;
  setup->driver_options = own->options;
  setup->entry = session->program ? package_of(session) : NULL;
}

static void start(struct session *session) {
  session->options.is_conditional = ((struct java_run *)session->own)->task.kind >= ENTRY_FUNCTION;
}

static void add_to_export(struct java_run *own, uint32_t number, const struct test_record *test,
                          const struct test_phrases *phrases) {
  if (!phrases->body || test->outcome == OUTCOME_PARTIAL || test_schedule(test) ||
      (test->outcome == OUTCOME_FINDING && !phrases->throws && own->task.kind != ENTRY_VERSIONS))
    return;
  char *remark = test->finding ? xformat("Finding %u: this test shows a bug.", test->finding)
                 : test->unpredictable
                     ? xformat("Its result is not checked, since %s.", test->unpredictable)
                     : NULL;
  junit_add(&own->junit, number, phrases->body, remark, phrases->exits ? "it ends the JVM" : NULL);
  free(remark);
}

// A shard's test has been described, and its facts are its body.
static bool export_test(struct session *session, uint32_t number, const struct test_record *test,
                        struct error *error) {
  struct java_run *own = session->own;
  (void)error;
  if (test->driven.inputs)
    return true;
  struct test_phrases phrases = phrases_of(test);
  struct bytes facts = {(const uint8_t *)phrases.body, phrases.body ? strlen(phrases.body) : 0};
  run_writer_describe_test(session->writer,
                           &(struct driven_record){phrases.inputs, phrases.outcome, facts});
  add_to_export(own, number, test, &phrases);
  free(own->newest_inputs);
  session->newest_inputs = own->newest_inputs =
      own->task.kind >= ENTRY_FUNCTION ? xstrdup(phrases.inputs) : NULL;
  phrases_free(&phrases);
  return true;
}

// As in "ParserParseTest".
static char *name_of_tests(const struct session *session) {
  const struct jvm_task *task = &((const struct java_run *)session->own)->task;
  const char *const words[] = {file_base_name(task->receiver->name), task->entry->name};
  byte_vector name = {0};
  for (size_t i = 0; i < 1 + (size_t)(task->kind >= ENTRY_FUNCTION); i++)
    for (const char *at = words[i]; *at; at++)
      if (isalnum((uint8_t)*at))
        text_append_format(
            &name, "%c", at == words[i] || !isalnum((uint8_t)at[-1]) ? toupper((uint8_t)*at) : *at);
  if (session->first_test > 1)
    text_append_format(&name, "From%u", session->first_test);
  text_append_format(&name, "Test");
  return text_take(&name);
}

static bool finish(struct session *session, struct run_result *result, struct error *error) {
  struct java_run *own = session->own;
  (void)result;
  if (!own->junit.methods.count)
    return true;
  own->junit.reloads_classes = jvm_has_static_state(&own->task);
  char *name = name_of_tests(session), *text = junit_source(&own->junit, package_of(session), name);
  char *path = xformat("%s/%s.java", run_writer_path(session->writer), name);
  session->exported = names_adopt(&session->names, xformat("the tests for JUnit 5: %s", path));
  bool is_written = file_write(path, text, strlen(text), error);
  free(name);
  free(text);
  free(path);
  return is_written;
}

// A class is needed only if a path comes to use it, as on the JVM.
static enum exit_status conclude(struct session *session, const struct run_result *result,
                                 struct error *error) {
  enum exit_status status = session_conclude(session, result, error);
  for (size_t i = 0;
       status != STATUS_TINE_FAILED && !result->totals.findings && i < result->loss_count; i++)
    if (jvm_loss_is_bad_input(result->losses[i].detail)) {
      const char *detail = result->losses[i].detail;
      fail(error, "%s%s", detail,
           file_has_suffix(detail, " is missing") ? "; add its jar or folder with --class-path"
                                                  : "");
      return STATUS_BAD_INPUT;
    }
  return status;
}

static void close_run(struct session *session) {
  struct java_run *own = session->own;
  if (own->task.classes)
    classes_free(own->task.classes);
  java_inputs_free(&own->inputs);
  java_inputs_free(&own->old_inputs);
  junit_free(&own->junit);
  VECTOR_FREE(own->options);
  free(own->newest_inputs);
}

static const char *const options[] = {"--function", "--pointer-depth", "--max-elements", "--nulls",
                                      "--aliases",  "--class-path",    "--diff",         NULL};

const struct frontend java_frontend = {.name = "java",
                                       .options = options,
                                       .builtins = jvm_builtins,
                                       .size = sizeof(struct java_run),
                                       .recognises = java_recognises,
                                       .open = open_run,
                                       .load = load,
                                       .describe = describe,
                                       .start = start,
                                       .export_test = export_test,
                                       .finish = finish,
                                       .conclude = conclude,
                                       .close = close_run,
                                       .show_value = literal_of_input,
                                       .replay = java_replay};
