// Turns tests into jobs, and reads what every result has in common.
#include "cli/replay/replayer.h"

#include "base/text.h"
#include "cli/machine.h"
#include "protocol.h"

#include <string.h>

enum { SPARE_CAPTURE_BYTES = 4 << 20 };

#define NATIVE_PROGRAM "native"

static void add_sanitizer_options(string_vector *environment, enum purpose purpose) {
  static const char *const tools[] = {"ASAN", "MSAN", "UBSAN", "LSAN"};
  static const char *const options[] = {
      // A report must not change the exit status that is compared.
      [PURPOSE_COMPARE] = "exitcode=0:fast_unwind_on_malloc=0",
      [PURPOSE_FIT] = "",
      // Dead frames and registers hold stale pointers, which would hide a leak.
      [PURPOSE_CONFIRM] = "handle_abort=1:fast_unwind_on_malloc=0:use_stacks=0:use_registers=0",
      [PURPOSE_CONFIRM_KIND] = "handle_abort=1:symbolize=0:use_stacks=0:use_registers=0",
      // The leak checker cannot work under a debugger.
      [PURPOSE_DEBUG] = "abort_on_error=1:detect_leaks=0",
  };
  char *symbolizer = machine_llvm_tool("llvm-symbolizer");
  for (size_t i = 0; i < COUNT_OF(tools); i++)
    VECTOR_PUSH(*environment,
                xformat("%s_OPTIONS=allocator_may_return_null=1:check_printf=1:color=never:"
                        "external_symbolizer_path='%s':%s",
                        tools[i], symbolizer, options[purpose]));
  free(symbolizer);
}

// Each entry is allocated.
static string_vector make_environment(const struct test_record *test, enum purpose purpose) {
  string_vector environment = {0};
  VECTOR_PUSH(environment, xstrdup(REPLAY_MANAGED "=1"));
  if (purpose == PURPOSE_FIT)
    VECTOR_PUSH(environment, xstrdup(REPLAY_INPUTS_ONLY "=1"));
  byte_vector failures = {0};
  text_append_format(&failures, REPLAY_FAILED_ALLOCATIONS "=");
  for (size_t i = 0; i < test->failed_allocation_count; i++)
    text_append_format(&failures, "%u,", test->failed_allocations[i]);
  VECTOR_PUSH(environment, text_take(&failures));
  add_sanitizer_options(&environment, purpose);
  return environment;
}

// Puts gdb in front of the job's program, whose `path` it is given.
static void wrap_in_debugger(struct job *job, const char *path, bool has_finding) {
  // Sanitizers that go on after a report are stopped where they make it.
  static const char *const setup[] = {("directory " SANDBOX_FROM_JOB), "set breakpoint pending on",
                                      "break __ubsan_on_report", "break __msan_warning",
                                      "break __asan_on_error"};
  job->program = "gdb";
  job->interactive = true;
  job->max_seconds = 0;
  VECTOR_PUSH(job->arguments, "gdb");
  VECTOR_PUSH(job->arguments, "-quiet");
  for (size_t i = 0; i < (has_finding ? COUNT_OF(setup) : 1); i++) {
    VECTOR_PUSH(job->arguments, "-ex");
    VECTOR_PUSH(job->arguments, setup[i]);
  }
  VECTOR_PUSH(job->arguments, "-ex");
  VECTOR_PUSH(job->arguments, has_finding ? "run" : "start");
  VECTOR_PUSH(job->arguments, "--args");
  VECTOR_PUSH(job->arguments, path);
}

static const char *find_program(struct replayer *replayer, struct build build,
                                struct error *error) {
  return replayer->settings->native ? NATIVE_PROGRAM
                                    : builder_program(&replayer->builder, build, error);
}

bool replayer_open(struct replayer *replayer, const struct settings *settings,
                   const atomic_int *stop, struct error *error) {
  *replayer = (struct replayer){.settings = settings};
  if (!subject_open(settings, &replayer->subject, error))
    return false;
  const struct stored_run *run = replayer->subject.run;
  if (!run && !settings->native)
    return fail(error, "%s is in no run folder, so name the program to run with --native",
                replayer->subject.path);
  if (settings->gdb && !replayer->subject.is_test)
    return fail(error, "--gdb takes one test, not a whole run");
  if (settings->native && settings->sanitize)
    return fail(error, "--sanitize cannot change a program that --native names");
  replayer->builder = (struct builder){.setup = run ? &run->setup : NULL,
                                       .sandbox = &replayer->sandbox,
                                       .chosen_sanitizers = settings->sanitize};
  return sandbox_open(&replayer->sandbox, !settings->no_sandbox, stop, error) &&
         (!settings->native ||
          sandbox_import(&replayer->sandbox, settings->native, NATIVE_PROGRAM, error));
}

void replayer_close(struct replayer *replayer) {
  builder_free(&replayer->builder);
  sandbox_close(&replayer->sandbox);
  stored_run_free(replayer->subject.run);
}

bool replayer_add_job(struct replayer *replayer, const struct stored_test *test, struct build build,
                      enum purpose purpose, byte_vector *jobs, struct error *error) {
  const char *program = find_program(replayer, build, error);
  if (!program)
    return false;
  const struct test_record *record = &test->record;
  struct job job = {.program = program,
                    .environment = make_environment(record, purpose),
                    .test = test->ktest.contents.at,
                    .test_size = test->ktest.contents.count,
                    .max_captured = record->standard_output.count + record->standard_error.count +
                                    SPARE_CAPTURE_BYTES,
                    .max_seconds = replayer->settings->test_seconds};
  const string_vector *recorded = &test->ktest.arguments;
  char *path = xformat(SANDBOX_FROM_JOB "/%s", program);
  if (purpose == PURPOSE_DEBUG)
    wrap_in_debugger(&job, path, record->outcome == OUTCOME_FINDING);
  else
    VECTOR_PUSH(job.arguments, recorded->count ? recorded->at[0] : program);
  for (size_t i = 1; i < recorded->count; i++)
    VECTOR_PUSH(job.arguments, recorded->at[i]);
  job_encode(jobs, &job);
  VECTOR_EACH (entry, job.environment)
    free((void *)*entry);
  job_free(&job);
  free(path);
  return true;
}

char *replayer_excuse(const struct replayer *replayer, const struct test_record *test,
                      const struct process_result *result) {
  if (test->unpredictable)
    return xstrdup(test->unpredictable);
  if (test->failed_allocation_count && replayer->settings->native)
    return xstrdup("allocations cannot be made to fail in a program that --native names");
  return result_message(result, REPLAY_MAY_DIFFER);
}

char *result_message(const struct process_result *result, const char *beginning) {
  const char *found = result->errors.count ? memmem(result->errors.at, result->errors.count,
                                                    beginning, strlen(beginning))
                                           : NULL;
  if (!found)
    return NULL;
  found += strlen(beginning);
  return xformat("%.*s", (int)strcspn(found, "\n"), found);
}

void result_describe(byte_vector *text, const struct process_result *result) {
  char *misfit = result_message(result, REPLAY_MISFIT);
  char *left = result_message(result, REPLAY_LEFT_PATH);
  const char *signal = result->signal ? sigabbrev_np(result->signal) : NULL;
  if (misfit)
    text_append_format(text, "does not fit the test: %s", misfit);
  else if (left)
    text_append_format(text, "left the test's path: %s", left);
  else if (result->timed_out)
    text_append_format(text, "ran out of time");
  else if (result->signal)
    text_append_format(text, "was ended by SIG%s", signal ? signal : "RT");
  else
    text_append_format(text, "exited with status %d", result->exit_status);
  free(misfit);
  free(left);
}
