// Turns tests into jobs, and reads what every result has in common.
#include "replay/replayer.h"

#include "base/text.h"
#include "command/machine.h"
#include "driver/tables.h"
#include "protocol.h"
#include "replay/valgrind.h"
#include "report/values.h"

#include <string.h>
#include <sys/stat.h>

enum { SPARE_CAPTURE_BYTES = 4 << 20 };

#define GCOV_VARIABLE "GCOV_PREFIX="
#define LIBRARY_VARIABLE "LD_LIBRARY_PATH="

// Dead frames and registers hold stale pointers, which would hide a leak, and the program's own
// handler would hide a crash.
#define CONFIRMING "handle_abort=1:handle_segv=2:handle_sigbus=2:use_stacks=0:use_registers=0:"

// AddressSanitizer stops at its first report, unless that may be of a fault that a path goes on
// after.
static const char *address_options(const struct replayer *replayer,
                                   const struct test_record *test) {
  const struct stored_run *run = replayer->subject.run;
  if (!run)
    return "";
  const struct stored_finding *finding = subject_finding(&replayer->subject, test);
  if (finding ? finding->record.kind == FINDING_INVALID_POINTER_PAIR
              : run_has_kind(run, FINDING_INVALID_POINTER_PAIR))
    return "halt_on_error=0:detect_invalid_pointer_pairs=2:";
  return run_has_kind(run, FINDING_OVERLAPPING_COPY) ||
                 setup_silences(&run->setup, FINDING_OVERLAPPING_COPY)
             ? "halt_on_error=0:"
             : "";
}

static void add_sanitizer_options(string_vector *environment, const char *for_address,
                                  bool allocations_may_fail, enum purpose purpose) {
  static const char *const tools[] = {"ASAN", "MSAN", "UBSAN", "LSAN", "TSAN"};
  static const char *const options[] = {
      // A report must not change the exit status that is compared.
      [PURPOSE_COMPARE] = "exitcode=0:fast_unwind_on_malloc=0",
      [PURPOSE_FIT] = "",
      [PURPOSE_CONFIRM] = CONFIRMING "fast_unwind_on_malloc=0",
      [PURPOSE_CONFIRM_KIND] = CONFIRMING "symbolize=0",
      [PURPOSE_VARY_FIRST] = "",
      [PURPOSE_VARY_SECOND] = "",
      [PURPOSE_VALGRIND] = "",
      // The leak checker cannot work under a debugger.
      [PURPOSE_DEBUG] = "abort_on_error=1:detect_leaks=0",
  };
  char *symbolizer = machine_llvm_tool("llvm-symbolizer");
  for (size_t i = 0; i < COUNT_OF(tools); i++)
    VECTOR_PUSH(*environment,
                xformat("%s_OPTIONS=allocator_may_return_null=%d:check_printf=1:color=never:"
                        "external_symbolizer_path='%s':%s%s",
                        tools[i], allocations_may_fail, symbolizer, i ? "" : for_address,
                        options[purpose]));
  free(symbolizer);
}

static void add_library_options(string_vector *environment, const struct test_record *test,
                                struct build build, enum purpose purpose) {
  VECTOR_PUSH(*environment, xstrdup(REPLAY_MANAGED "=1"));
  if (build_probes_calls(build.kind))
    VECTOR_PUSH(*environment, xstrdup(REPLAY_PROBE_CALLS "=1"));
  if (build.kind == BUILD_VARIED_STATUS)
    VECTOR_PUSH(*environment,
                xformat(REPLAY_STATUS_VARIATION "=%d", purpose == PURPOSE_VARY_FIRST ? 1 : 2));
  if (purpose == PURPOSE_FIT)
    VECTOR_PUSH(*environment, xstrdup(REPLAY_INPUTS_ONLY "=1"));
  byte_vector failures = {0};
  text_append_format(&failures, REPLAY_FAILED_ALLOCATIONS "=");
  for (size_t i = 0; i < test->failed_allocation_count; i++)
    text_append_format(&failures, "%u,", test->failed_allocations[i]);
  VECTOR_PUSH(*environment, text_take(&failures));
}

static bool has_replay_library(const struct replayer *replayer, const char *program) {
  return strcmp(program, NATIVE_PROGRAM) != 0 || replayer->native.has_replay_library;
}

// The variables that are for the program's libraries. Without the replay library to hide them the
// program sees them too, so it gets only those that it needs. Each entry is allocated.
static string_vector make_controls(const struct replayer *replayer, const char *program,
                                   const struct test_record *test, struct build build,
                                   enum purpose purpose) {
  string_vector controls = {0};
  if (replayer->sandbox.counts) // it is read at exit, so it cannot be hidden
    VECTOR_PUSH(controls, xformat(GCOV_VARIABLE "%s/" SANDBOX_COUNTS, replayer->sandbox.inside));
  if (replayer->sandbox.counts && test->outcome != OUTCOME_EXIT) { // so it may never end
    VECTOR_PUSH(controls, xstrdup(replayer->world.preload));
    VECTOR_PUSH(controls,
                xformat(REPLAY_COUNTS_DUE "=%.0f", 800 * replayer->settings->test_seconds));
  }
  if (replayer->native.has_libraries)
    VECTOR_PUSH(controls, xformat(LIBRARY_VARIABLE "%s", replayer->sandbox.inside));
  if (has_replay_library(replayer, program))
    add_library_options(&controls, test, build, purpose);
  const struct stored_finding *finding =
      replayer->subject.run ? subject_finding(&replayer->subject, test) : NULL;
  if (has_replay_library(replayer, program) || replayer->native.has_sanitizer)
    add_sanitizer_options(&controls, address_options(replayer, test),
                          !finding || finding->record.kind != FINDING_INVALID_ALLOCATION, purpose);
  return controls;
}

// gdb starts the program through the runner, which gives it the job's arguments, variables and
// input. Each word is allocated.
static string_vector debugger_command(const char *folder, const char *program, bool has_finding) {
  // Sanitizers that go on after a report are stopped where they make it.
  static const char *const stops[] = {"set breakpoint pending on", "break __ubsan_on_report",
                                      "break __msan_warning", "break __asan_on_error",
                                      "break __sanitizer_print_stack_trace"};
  string_vector words = {0};
  VECTOR_PUSH(words, xstrdup("gdb"));
  VECTOR_PUSH(words, xstrdup("-quiet"));
  VECTOR_PUSH(words, xformat("-directory=%s", folder));
  char *quoted = values_shell_quotes(folder); // gdb gives the wrapper to a shell
  VECTOR_PUSH(words, xformat("-ex=set exec-wrapper %s/" RUNNER " --debuggee", quoted));
  free(quoted);
  for (size_t i = 0; has_finding && i < COUNT_OF(stops); i++)
    VECTOR_PUSH(words, xformat("-ex=%s", stops[i]));
  VECTOR_PUSH(words, xstrdup(has_finding ? "-ex=run" : "-ex=start"));
  VECTOR_PUSH(words, xformat("%s/%s", folder, program));
  return words;
}

// Such a program must be built again, so that it starts at its fuzz target.
static bool has_idle_main(const struct replayer *replayer) {
  const char *entry = replayer->subject.run ? replayer->subject.run->setup.entry : NULL;
  return entry && strcmp(entry, REPLAY_FUZZ_MAIN) == 0;
}

static bool check_settings(const struct replayer *replayer, struct error *error) {
  const struct settings *settings = replayer->settings;
  const struct subject *subject = &replayer->subject;
  if (!subject->run && !settings->native)
    return fail(error, "%s is %s run folder, so name the program to run with --native",
                subject->path, subject->is_test ? "in no" : "no");
  if (settings->native && subject->run && subject->run->setup.driver_options.count)
    return fail(error, "--native cannot add the run's generated driver or stubs to a program");
  if (settings->gdb && !subject->is_test)
    return fail(error, "--gdb takes one test, not a whole run");
  if (settings->gdb && (settings->json || settings->gcov))
    return fail(error, "--gdb gives no results for --json or --gcov");
  if (replayer->native.path && !settings->native && subject->run->setup.entry &&
      !has_idle_main(replayer))
    return fail(error, "%s does not start at %s; name a program that does with --native",
                replayer->native.path, subject->run->setup.entry);
  if (settings->sanitize && replayer->native.is_machine_code)
    return fail(error, "--sanitize cannot change %s, which is machine code", replayer->native.path);
  if (settings->sanitize && (settings->native || settings->gcov))
    return fail(error, "--sanitize cannot change a program that %s",
                settings->native ? "--native names" : "--gcov counts in");
  return true;
}

bool replayer_open(struct replayer *replayer, const struct settings *settings,
                   const struct subject *subject, const atomic_int *stop, struct error *error) {
  *replayer = (struct replayer){.settings = settings, .subject = *subject};
  const struct run_setup *setup = replayer->subject.run ? &replayer->subject.run->setup : NULL;
  replayer->native.path = settings->native || !setup ? settings->native : native_of_run(setup);
  replayer->native.is_machine_code =
      replayer->native.path && !settings->native && native_is_machine_code(replayer->native.path);
  replayer->builder = (struct builder){.run = replayer->subject.run,
                                       .sandbox = &replayer->sandbox,
                                       .chosen_sanitizers = settings->sanitize};
  if (!check_settings(replayer, error) ||
      !world_open(&replayer->world, setup, !settings->no_sandbox, error))
    return false;
  struct sandbox_options options = {.isolated = !settings->no_sandbox,
                                    .scratch_folders = replayer->world.folders,
                                    .keeps_counts = settings->gcov != NULL,
                                    .stop = stop};
  return sandbox_open(&replayer->sandbox, &options, &replayer->world.files, error) &&
         world_furnish(&replayer->world, &replayer->sandbox, error) &&
         native_import(&replayer->native, setup, &replayer->sandbox, error) &&
         (!settings->gcov || replayer->native.has_gcov ||
          fail(error, "--gcov needs a program built with --coverage; name one with --native"));
}

void replayer_close(struct replayer *replayer) {
  builder_free(&replayer->builder);
  sandbox_close(&replayer->sandbox);
  world_free(&replayer->world);
}

static void free_words(string_vector *words) {
  VECTOR_EACH (word, *words)
    free((void *)*word);
  VECTOR_FREE(*words);
}

// libFuzzer's own main runs the files that it is given, once each. It must leave signals alone, and
// start no thread to watch its memory, whose start would race with the check for leaks.
static void give_to_libfuzzer(struct names *names, const struct invocation *invocation,
                              struct job *job) {
  static const char *const flags[] = {"-detect_leaks=0", "-rss_limit_mb=0", "-malloc_limit_mb=2048",
                                      "-handle_abrt=0",  "-handle_bus=0",   "-handle_fpe=0",
                                      "-handle_ill=0",   "-handle_segv=0"};
  for (size_t i = 0; i < COUNT_OF(flags); i++)
    VECTOR_PUSH(job->arguments, flags[i]);
  size_t before = job->files.count;
  VECTOR_EACH (input, invocation->harness_inputs)
    if (strcmp(input->name, "size") == 0) { // empty data has no input of its own
      const char *path = names_adopt(names, xformat("fuzz-input-%zu", job->files.count));
      VECTOR_PUSH(job->files, (struct job_file){.path = path, .mode = S_IFREG | S_IRUSR});
      VECTOR_PUSH(job->arguments, path);
    } else if (strcmp(input->name, "data") == 0 && job->files.count > before) {
      VECTOR_LAST(job->files).contents = input->bytes;
    }
}

static void encode_job(struct replayer *replayer, const struct test_record *test,
                       const struct invocation *invocation, const char *program, struct build build,
                       enum purpose purpose, byte_vector *jobs) {
  byte_vector inputs = {0};
  if (has_replay_library(replayer, program) || invocation->harness_inputs.count)
    ktest_encode(&inputs, (string_vector){0}, invocation->harness_inputs.at,
                 invocation->harness_inputs.count);
  struct job job = {.program = program,
                    .test = {inputs.at, inputs.count},
                    .max_captured = test->standard_output.count + test->standard_error.count +
                                    SPARE_CAPTURE_BYTES,
                    .max_seconds = replayer->settings->test_seconds};
  world_fill_job(&replayer->world, invocation, &job);
  if (replayer->native.has_libfuzzer && strcmp(program, NATIVE_PROGRAM) == 0)
    give_to_libfuzzer(&replayer->world.names, invocation, &job);
  string_vector controls = make_controls(replayer, program, test, build, purpose);
  VECTOR_EACH (control, controls)
    VECTOR_PUSH(job.environment, *control);
  if (purpose == PURPOSE_VALGRIND)
    valgrind_wrap_job(&job, replayer->sandbox.inside, &replayer->world.names);
  if (purpose == PURPOSE_DEBUG)
    job.debugger =
        debugger_command(replayer->sandbox.inside, program, test->outcome == OUTCOME_FINDING);
  job_encode(jobs, &job);
  free_words(&job.debugger);
  free_words(&controls);
  job_free(&job);
  VECTOR_FREE(inputs);
}

bool replayer_has_one_program(const struct replayer *replayer) {
  return replayer->settings->native || replayer->settings->gcov || replayer->rebuild_failed ||
         replayer->native.is_machine_code;
}

// A program that `tine cc` linked is the plain build, unless it has a sanitizer, which would stop
// it early, or libFuzzer's main, which would not run the test. Other builds are made from its
// bitcode.
static const char *find_program(struct replayer *replayer, struct build build,
                                struct error *error) {
  if (replayer->native.is_machine_code)
    return NATIVE_PROGRAM;
  if (!replayer->native.path || build.kind == BUILD_CHOSEN || build.kind == BUILD_VARIED_STATUS ||
      (has_idle_main(replayer) && !replayer->settings->native))
    return builder_program(&replayer->builder, build, error);
  if (replayer_has_one_program(replayer) ||
      (build.kind == BUILD_PLAIN && !build.unoptimised && !replayer->native.has_sanitizer))
    return NATIVE_PROGRAM;
  build.unoptimised = false; // its bitcode is never optimised
  const char *rebuilt = builder_program(&replayer->builder, build, error);
  replayer->rebuild_failed = !rebuilt;
  return rebuilt ? rebuilt : NATIVE_PROGRAM;
}

bool replayer_add_job(struct replayer *replayer, const struct stored_test *test, struct build build,
                      enum purpose purpose, byte_vector *jobs, struct error *error) {
  // Only a program that replay links can have its allocations fail.
  build.unoptimised |=
      test->record.failed_allocation_count && replayer->native.path && build.kind == BUILD_PLAIN;
  const char *program = find_program(replayer, build, error);
  if (!program)
    return false;
  struct invocation invocation;
  struct error cause;
  bool read = invocation_read(test->ktest.arguments, &test->record, &invocation, &cause);
  if (read && test->record.driven.facts.count)
    VECTOR_PUSH(invocation.harness_inputs,
                (struct input_record){DRIVER_FACTS, test->record.driven.facts, ""});
  if (read)
    encode_job(replayer, &test->record, &invocation, program, build, purpose, jobs);
  invocation_free(&invocation);
  return read || fail(error, "the test cannot be run: %s", cause.message);
}

static bool prints(const struct process_result *result, const char *text) {
  return result->output.count &&
         memmem(result->output.at, result->output.count, text, strlen(text));
}

char *replayer_excuse(const struct replayer *replayer, const struct test_record *test,
                      const struct process_result *result) {
  if (test->unpredictable)
    return xstrdup(test->unpredictable);
  if (has_idle_main(replayer) && replayer->settings->native)
    return xstrdup("the run called the fuzz target, and this program starts at its own main");
  if (test->failed_allocation_count && replayer_has_one_program(replayer))
    return xstrdup("allocations cannot be made to fail in a program that replay did not build");
  if (replayer->sandbox.counts && prints(result, GCOV_VARIABLE))
    return xstrdup("it prints the variable that --gcov adds");
  if (replayer->native.has_libraries && prints(result, LIBRARY_VARIABLE))
    return xstrdup("it prints the variable that leads to its shared libraries");
  const char *sanitizers = replayer->settings->sanitize;
  if (sanitizers && strstr(sanitizers, "memory") && replayer->native.has_machine_code)
    return xstrdup("MemorySanitizer does not see what a native library writes");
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
