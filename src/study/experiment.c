// Runs the children of an experiment, in a scratch folder that goes when the experiment ends.
#include "study/experiment.h"

#include "base/system/file.h"
#include "base/system/process.h"
#include "base/text.h"
#include "command/machine.h"
#include "command/signals.h"
#include "command/word_file.h"
#include "store/sources/source_language.h"
#include "study/gcov.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

// A run that is this late for its own limit has hung.
enum { GRACE_SECONDS = 60, DEFAULT_TEST_SECONDS = 1 };

static void add_all(string_vector *words, string_vector more) {
  VECTOR_EACH (word, more)
    VECTOR_PUSH(*words, *word);
}

struct target target_of(const struct settings *settings) {
  struct target target = {.native = settings->native};
  add_all(&target.words, settings->operands);
  add_all(&target.words, settings->given);
  add_all(&target.arguments, settings->program_arguments);
  add_all(&target.sources, settings->sources);
  return target;
}

void target_free(struct target *target) {
  VECTOR_FREE(target->words);
  VECTOR_FREE(target->arguments);
  VECTOR_FREE(target->sources);
}

bool laboratory_open(struct laboratory *laboratory, const struct settings *settings,
                     struct error *error) {
  *laboratory = (struct laboratory){.tine = machine_executable(),
                                    .stop = signals_catch_stop(),
                                    .no_sandbox = settings->no_sandbox,
                                    .test_seconds = DEFAULT_TEST_SECONDS};
  if (!settings->jobs)
    return fail(error, "--jobs must be at least 1");
  laboratory->scratch = file_make_scratch_folder(error);
  return laboratory->scratch != NULL;
}

void laboratory_close(struct laboratory *laboratory) {
  if (laboratory->scratch)
    file_remove_tree(laboratory->scratch);
  free(laboratory->scratch);
  free(laboratory->tine);
  names_free(&laboratory->names);
}

static const char *make_folder(const struct laboratory *laboratory, struct names *names,
                               struct error *error) {
  char *path = file_join(laboratory->scratch, "XXXXXX");
  if (mkdtemp(path))
    return names_adopt(names, path);
  fail(error, "cannot create a folder in %s", laboratory->scratch);
  free(path);
  return NULL;
}

static void explain(const char *command, const struct process_result *result, struct error *error) {
  static const char *const labels[] = {"tine: error: ", "tine: internal error: ", "error: "};
  const char *cause = NULL;
  for (size_t i = 0; !cause && i < COUNT_OF(labels); i++)
    if ((cause = strstr((const char *)result->errors.at, labels[i])))
      cause += strlen(labels[i]);
  if (result->timed_out)
    fail(error, "tine %s did not stop at its time limit", command);
  else if (result->signal)
    fail(error, "tine %s was ended by signal %d", command, result->signal);
  else if (cause)
    fail(error, "%.*s", (int)strcspn(cause, "\n"), cause);
  else
    fail(error, "tine %s exited with %d", command, result->exit_status);
}

// Runs Tine with `words`, which it frees. `accepted` has a bit for each status that is no failure.
// The child's own scratch files go in `folder`, so none is left behind if it is killed.
static bool run_child(const struct laboratory *laboratory, string_vector words, const char *folder,
                      double max_seconds, unsigned accepted, struct error *error) {
  string_vector command = {0};
  VECTOR_PUSH(command, laboratory->tine);
  add_all(&command, words);
  VECTOR_PUSH(command, NULL);
  char *variable = xformat("TMPDIR=%s", folder);
  struct process_options options = {.arguments = command.at,
                                    .environment = (const char *[]){variable, NULL},
                                    .capture_output = true,
                                    .capture_errors = true,
                                    .max_seconds = max_seconds,
                                    .stop = laboratory->stop,
                                    .own_group = true};
  struct process_result result;
  bool ran = process_run(&options, &result, error);
  if (ran) {
    ran = result.exit_status >= 0 && result.exit_status <= STATUS_UNKNOWN &&
          accepted >> result.exit_status & 1;
    if (!ran)
      explain(command.at[1], &result, error);
    process_result_free(&result);
  }
  free(variable);
  VECTOR_FREE(command);
  VECTOR_FREE(words);
  return ran;
}

bool inputs_are_sources(string_vector inputs) {
  VECTOR_EACH (input, inputs)
    if (source_language_of(*input) != SOURCE_C)
      return false;
  return true;
}

const char *laboratory_build_native(struct laboratory *laboratory, const struct settings *settings,
                                    struct error *error) {
  const char *folder = make_folder(laboratory, &laboratory->names, error);
  if (!folder)
    return NULL;
  const char *native = names_adopt(&laboratory->names, file_join(folder, "program"));
  const char *last[] = {"-O0", "--coverage", "-w", "-lm", "-o", native};
  string_vector words = {0};
  VECTOR_PUSH(words, "cc");
  add_all(&words, settings->compiler_flags);
  add_all(&words, settings->operands);
  add_all(&words, (string_vector){.at = last, .count = COUNT_OF(last)});
  if (run_child(laboratory, words, folder, 0, 1U << STATUS_CLEAN, error))
    return native;
  word_file_blame("cannot build the program for coverage", error);
  return NULL;
}

static void add_run_words(const struct experiment *experiment, struct names *names,
                          string_vector *words) {
  add_all(words, experiment->target->words);
  add_all(words, experiment->options);
  VECTOR_PUSH(*words,
              names_adopt(names, xformat("--max-time=%.3f", fmax(experiment->seconds, 0.001))));
  VECTOR_PUSH(*words, names_adopt(names, xformat("--random-seed=%" PRIu64, experiment->seed)));
  if (experiment->target->arguments.count)
    VECTOR_PUSH(*words, "--");
  add_all(words, experiment->target->arguments);
}

char *experiment_describe(const struct experiment *experiment) {
  struct names names = {0};
  string_vector words = {0};
  byte_vector text = {0};
  add_run_words(experiment, &names, &words);
  text_append_format(&text, "tine run");
  word_file_append(&text, words);
  VECTOR_FREE(words);
  names_free(&names);
  return text_take(&text);
}

static double number_in(const json_t *object, const char *section, const char *key) {
  const json_t *value = json_object_get(section ? json_object_get(object, section) : object, key);
  return json_is_number(value) ? json_number_value(value) : NAN;
}

static bool was_interrupted(const json_t *summary) {
  const json_t *losses = json_object_get(summary, "incomplete");
  for (size_t i = 0; i < json_array_size(losses); i++) {
    const char *reason = json_string_value(json_object_get(json_array_get(losses, i), "reason"));
    if (reason && strcmp(reason, loss_reason_name(LOSS_INTERRUPTED)) == 0)
      return true;
  }
  return false;
}

static bool read_summary(const char *path, struct measurement *measurement, struct error *error) {
  json_t *summary = json_load_file(path, 0, NULL);
  if (!summary)
    return fail(error, "tine run left no summary");
  double *figures = measurement->figures;
  measurement->complete = json_is_true(json_object_get(summary, "complete"));
  figures[FIGURE_SECONDS] = number_in(summary, NULL, "seconds");
  figures[FIGURE_QUERIES] = number_in(summary, "solver", "queries");
  figures[FIGURE_BACKEND_QUERIES] = number_in(summary, "solver", "backend_queries");
  figures[FIGURE_INSTRUCTIONS] = number_in(summary, NULL, "instructions");
  figures[FIGURE_PATHS] = number_in(summary, NULL, "paths");
  figures[FIGURE_TESTS] = number_in(summary, NULL, "tests");
  figures[FIGURE_FINDINGS] = (double)json_array_size(json_object_get(summary, "findings"));
  figures[FIGURE_OWN_LINES] = number_in(summary, "coverage", "lines_covered");
  bool interrupted = was_interrupted(summary);
  json_decref(summary);
  return !interrupted || fail(error, "tine run was stopped by a signal");
}

struct attempt {
  const struct laboratory *laboratory;
  const struct experiment *experiment;
  struct names names;
  const char *folder, *run;
  struct measurement measurement;
};

static const char *path_in(struct attempt *attempt, const char *name) {
  return names_adopt(&attempt->names, file_join(attempt->folder, name));
}

static bool explore(struct attempt *attempt, struct error *error) {
  attempt->run = path_in(attempt, "run");
  const char *first[] = {"run", "--quiet", "--out", attempt->run};
  string_vector words = {0};
  add_all(&words, (string_vector){.at = first, .count = COUNT_OF(first)});
  add_run_words(attempt->experiment, &attempt->names, &words);
  return run_child(attempt->laboratory, words, attempt->folder,
                   2 * attempt->experiment->seconds + GRACE_SECONDS,
                   1U << STATUS_CLEAN | 1U << STATUS_FINDINGS | 1U << STATUS_UNKNOWN, error) &&
         read_summary(path_in(attempt, "run/summary.json"), &attempt->measurement, error);
}

static bool replay(struct attempt *attempt, struct error *error) {
  const struct laboratory *laboratory = attempt->laboratory;
  const struct target *target = attempt->experiment->target;
  double *figures = attempt->measurement.figures;
  if (figures[FIGURE_TESTS] == 0) {
    figures[FIGURE_LINES] = figures[FIGURE_BRANCHES] = figures[FIGURE_CONTRADICTED] = 0;
    return true;
  }
  const char *counts = path_in(attempt, "counts"), *listing = path_in(attempt, "replay.json");
  const char *limit =
      names_adopt(&attempt->names, xformat("--max-test-time=%.3f", laboratory->test_seconds));
  const char *first[] = {"replay",       attempt->run, "--quiet", limit,    "--native",
                         target->native, "--gcov",     counts,    "--json", listing};
  string_vector words = {0};
  add_all(&words, (string_vector){.at = first, .count = COUNT_OF(first)});
  if (laboratory->no_sandbox)
    VECTOR_PUSH(words, "--no-sandbox");
  if (!run_child(laboratory, words, attempt->folder, 0, 1U << STATUS_CLEAN | 1U << STATUS_FINDINGS,
                 error))
    return false;
  json_t *results = json_load_file(listing, 0, NULL);
  figures[FIGURE_CONTRADICTED] = number_in(results, "counts", "contradicted");
  json_decref(results);
  return gcov_measure(counts, target->sources, laboratory->stop, &figures[FIGURE_LINES],
                      &figures[FIGURE_BRANCHES], error);
}

struct measurement measurement_of_failure(const struct laboratory *laboratory,
                                          const struct error *cause) {
  struct measurement failure = {.state =
                                    *laboratory->stop ? MEASUREMENT_PENDING : MEASUREMENT_FAILED};
  memcpy(failure.problem, cause->message, strnlen(cause->message, sizeof failure.problem - 1));
  return failure;
}

struct measurement experiment_run(const struct laboratory *laboratory,
                                  const struct experiment *experiment) {
  struct attempt attempt = {laboratory, experiment, .measurement.state = MEASUREMENT_DONE};
  for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
    attempt.measurement.figures[figure] = NAN;
  struct error error = {""};
  attempt.folder = make_folder(laboratory, &attempt.names, &error);
  bool measured = attempt.folder && explore(&attempt, &error) &&
                  (!experiment->replays || replay(&attempt, &error));
  if (attempt.folder)
    file_remove_tree(attempt.folder);
  names_free(&attempt.names);
  return measured ? attempt.measurement : measurement_of_failure(laboratory, &error);
}
