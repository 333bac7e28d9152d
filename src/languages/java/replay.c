// Replays tests on the real JVM. Their stored statements are compiled, as the exported ones would
// be, and each is run by a JVM of its own in the sandbox.
#include "base/system/file.h"
#include "base/text.h"
#include "command/machine.h"
#include "command/signals.h"
#include "languages/java/java.h"
#include "replay/results.h"
#include "replay/versions.h"

#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#define CLASSES "classes"
#define FAILURE "tine-replay: " // as tine.Replay prints it

enum {
  TESTS_PER_CLASS = 256,
  TESTS_PER_BATCH = 32,
  SPARE_CAPTURE_BYTES = 4 << 20,
  LARGEST_RESOURCE = 4 << 20,
  JVM_SECONDS = 5
};

struct java_replayer {
  struct replayer replayer;     // it has the settings, the subject and the sandbox
  struct java_inputs inputs[2]; // the program, and any old version of it
  struct names names;
  string_vector class_path; // as we see it
  byte_vector inside[2];    // and as a job does, for each of those
  const char *package, *jdk;
  struct results results;
};

static const char *text_of(struct java_replayer *own, char *text) {
  return names_adopt(&own->names, text);
}

static void add_root(struct java_replayer *own, bool is_old, const char *name) {
  const struct sandbox *sandbox = &own->replayer.sandbox;
  if (!is_old)
    VECTOR_PUSH(own->class_path, text_of(own, file_join(sandbox->folder, name)));
  text_append_format(&own->inside[is_old], "%s%s/%s", own->inside[is_old].count ? ":" : "",
                     sandbox->inside, name);
}

// Its resources are copied too, but for hidden files and what lies in folders that are no packages.
static bool copy_folder(struct java_replayer *own, const char *root, const char *name,
                        struct error *error) {
  FTS *walk =
      fts_open((char *[]){(char *)root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
  byte_vector bytes = {0};
  bool is_copied = true;
  for (FTSENT *file; walk && is_copied && (file = fts_read(walk));) {
    const char *copy = text_of(own, xformat("%s/%s/%s", own->replayer.sandbox.folder, name,
                                            file->fts_path + strlen(root)));
    if (file->fts_info == FTS_D && file->fts_level && strpbrk(file->fts_name, ".- ") &&
        strcmp(file->fts_name, "META-INF") != 0)
      fts_set(walk, file, FTS_SKIP);
    else if (file->fts_info == FTS_D)
      is_copied = file_make_folder(copy, error);
    else if (file->fts_info == FTS_F && *file->fts_name != '.' &&
             file->fts_statp->st_size < LARGEST_RESOURCE &&
             file_read(file->fts_path, &bytes, error))
      is_copied = file_write(copy, bytes.at, bytes.count, error);
  }
  if (walk)
    fts_close(walk);
  VECTOR_FREE(bytes);
  return is_copied;
}

static bool import_program(struct java_replayer *own, bool is_old, struct error *error) {
  const struct run_setup *setup = &own->replayer.subject.run->setup;
  const struct sandbox *sandbox = &own->replayer.sandbox;
  struct java_inputs *inputs = &own->inputs[is_old];
  string_vector libraries = {0}, version = java_version_operands(setup->inputs, is_old);
  VECTOR_EACH (list, setup->compiler_flags) {
    char *copy = xstrdup(*list);
    for (char *rest = copy, *word; (word = strsep(&rest, ":\n"));)
      if (*word)
        VECTOR_PUSH(libraries, text_of(own, file_join(setup->directory, word)));
    free(copy);
  }
  bool is_ready = java_inputs_read(inputs, setup_compares(setup) ? version : setup->inputs,
                                   libraries, sandbox->stop, error);
  VECTOR_FREE(libraries);
  VECTOR_FREE(version);
  add_root(own, is_old, "tine.jar");
  add_root(own, is_old, CLASSES);
  for (size_t i = 0; is_ready && i < inputs->roots.count; i++) {
    const char *root = inputs->roots.at[i];
    const char *name = text_of(
        own, xformat("%s%zu%s", is_old ? "old" : "root", i, file_is_folder(root) ? "" : ".jar"));
    is_ready = file_is_folder(root) ? copy_folder(own, root, name, error)
                                    : sandbox_import(sandbox, root, name, error);
    add_root(own, is_old, name);
  }
  return is_ready;
}

static const char *class_of_test(struct java_replayer *own, uint32_t number) {
  return text_of(own, xformat("TineReplay%u", number / TESTS_PER_CLASS));
}

// A path that was not followed to its end may never end.
static bool runs_on_jvm(struct java_replayer *own, const struct stored_test *test) {
  return test->record.driven.facts.count && test->record.outcome != OUTCOME_PARTIAL &&
         !is_for_engine(&own->replayer, test);
}

// A test of a difference runs on the new version, and then on the old.
static size_t versions_to_run(struct java_replayer *own, const struct stored_test *test) {
  const struct stored_finding *finding = subject_finding(&own->replayer.subject, &test->record);
  return runs_on_jvm(own, test) ? 1 + (finding && finding->record.kind == FINDING_DIFFERENCE) : 0;
}

static bool compile_tests(struct java_replayer *own, struct error *error) {
  const struct subject *subject = &own->replayer.subject;
  const struct sandbox *sandbox = &own->replayer.sandbox;
  struct junit junit = {.is_for_replay = true};
  string_vector sources = {0};
  bool is_written = true;
  for (uint32_t number = subject->first; is_written && number <= subject->last; number++) {
    struct stored_test test;
    is_written = subject_read_test(subject, number, &test, error);
    struct bytes facts = test.record.driven.facts;
    if (is_written && runs_on_jvm(own, &test))
      junit_add(&junit, number,
                text_of(own, xformat("%.*s", (int)facts.count, (const char *)facts.at)), NULL,
                NULL);
    stored_test_free(&test);
    if (!junit.methods.count || (number < subject->last && (number + 1) % TESTS_PER_CLASS))
      continue;
    const char *text = text_of(own, junit_source(&junit, own->package, class_of_test(own, number)));
    VECTOR_PUSH(sources,
                text_of(own, xformat("%s/%s.java", sandbox->scratch, class_of_test(own, number))));
    is_written = is_written && file_write(VECTOR_LAST(sources), text, strlen(text), error);
    junit_free(&junit);
  }
  bool is_compiled = is_written && (!sources.count ||
                                    java_compile(own->jdk, sources, own->class_path,
                                                 text_of(own, file_join(sandbox->folder, CLASSES)),
                                                 sandbox->stop, error));
  junit_free(&junit);
  VECTOR_FREE(sources);
  if (is_written && !is_compiled)
    fail(error,
         "the tests do not compile with %s; if the classes are newer than that, name their JDK in "
         "JAVA_HOME",
         own->jdk);
  return is_compiled;
}

static void add_job(struct java_replayer *own, uint32_t number, const struct test_record *test,
                    bool is_old, byte_vector *jobs) {
  const char *class = text_of(
      own, xformat("%s%s%s", own->package, *own->package ? "." : "", class_of_test(own, number)));
  const char *words[] = {"java",
                         "-ea",
                         "-Xss8m",
                         "-XX:TieredStopAtLevel=1",
                         "-XX:+UseSerialGC",
                         "-XX:-UsePerfData",
                         "-XX:-OmitStackTraceInFastThrow",
                         "-Dfile.encoding=UTF-8",
                         "-Duser.language=en",
                         "-Duser.country=US",
                         "-Duser.timezone=UTC",
                         "-cp",
                         (const char *)own->inside[is_old].at,
                         "tine.Replay",
                         class,
                         text_of(own, xformat("test%u", number))};
  job_encode(jobs,
             &(struct job){.program = text_of(own, file_join(own->jdk, "bin/java")),
                           .arguments = {words, COUNT_OF(words), 0},
                           .input = {.path = "", .mode = S_IFIFO},
                           .output = {.path = ""},
                           .max_captured = test->standard_output.count + SPARE_CAPTURE_BYTES,
                           .max_seconds = own->replayer.settings->test_seconds + JVM_SECONDS});
}

static bool shows_finding(const struct finding_record *finding, struct judgement *judgement) {
  const struct process_result *result = &judgement->result;
  char *place = xformat("(%s:%u)", file_base_name(finding->place.file), finding->place.line);
  bool shows = finding->kind == FINDING_HANG || finding->kind == FINDING_DEADLOCK
                   ? result->timed_out
                   : !result->exit_status &&
                         (!finding->place.line ||
                          memmem(result->errors.at, result->errors.count, place, strlen(place)));
  if (shows)
    text_append_format(&judgement->reason,
                       result->timed_out ? "the JVM does not end" : "the JVM throws it there");
  else
    text_append_format(&judgement->reason, "the JVM does not show %s at %s",
                       finding_kind_name(finding->kind), place);
  free(place);
  return shows;
}

static bool shows_difference(const struct process_result *old, struct judgement *judgement) {
  char *failure = result_message(old, FAILURE);
  bool shows = failure;
  text_append_format(&judgement->reason, "%s%s",
                     shows ? "difference: in the old version " : "the JVM shows no difference",
                     shows ? failure : "");
  free(failure);
  return shows;
}

static void judge(struct java_replayer *own, const struct test_record *test,
                  const struct process_result *results, struct judgement *judgement) {
  const struct stored_finding *finding = subject_finding(&own->replayer.subject, test);
  char *failure = result_message(&judgement->result, FAILURE);
  bool agrees = false;
  if (failure)
    text_append_format(&judgement->reason, "%s", failure);
  else if (finding && finding->record.kind == FINDING_DIFFERENCE)
    agrees = shows_difference(&results[1], judgement);
  else if (finding)
    agrees = shows_finding(&finding->record, judgement);
  else
    agrees = test->outcome != OUTCOME_EXIT ||
             result_is_as_predicted(test, &judgement->result, &judgement->reason);
  judgement->agreement = agrees ? finding ? AGREEMENT_CONFIRMED : AGREEMENT_AS_PREDICTED
                         : test->unpredictable ? AGREEMENT_UNPREDICTABLE
                                               : AGREEMENT_CONTRADICTED;
  if (judgement->agreement == AGREEMENT_UNPREDICTABLE)
    text_append_format(&judgement->reason, "; %s", test->unpredictable);
  free(failure);
}

// `result` is NULL for a test that the JVM has not run.
static bool add_result(struct java_replayer *own, uint32_t number, const struct stored_test *test,
                       const struct process_result *result, struct error *error) {
  const char *path = text_of(own, subject_test_path(&own->replayer.subject, number));
  struct judgement judgement = {.agreement = AGREEMENT_FITS};
  bool is_judged = true;
  if (result) {
    judgement.result = *result;
    judge(own, &test->record, result, &judgement);
  } else if (is_for_engine(&own->replayer, test)) {
    is_judged = replay_in_engine(&own->replayer, path, test, &judgement, error);
  } else if (test->record.outcome != OUTCOME_PARTIAL) {
    judgement.agreement = AGREEMENT_UNCONFIRMABLE;
    text_append_format(&judgement.reason,
                       "it ends before the call, or an input is too long for a literal");
  }
  if (is_judged)
    results_add(&own->results, path, &judgement);
  if (!result)
    process_result_free(&judgement.result);
  VECTOR_FREE(judgement.reason);
  return is_judged;
}

static bool run_batch(struct java_replayer *own, uint32_t first, uint32_t count,
                      struct error *error) {
  struct stored_test tests[TESTS_PER_BATCH] = {0};
  byte_vector jobs = {0};
  result_vector results = {0};
  size_t job_count = 0;
  bool has_run = true;
  for (uint32_t i = 0; has_run && i < count; i++) {
    has_run = subject_read_test(&own->replayer.subject, first + i, &tests[i], error);
    if (has_run && runs_on_jvm(own, &tests[i])) {
      for (size_t version = 0; version < versions_to_run(own, &tests[i]); version++, job_count++)
        add_job(own, first + i, &tests[i].record, version, &jobs);
    }
  }
  has_run = has_run &&
            (!job_count || sandbox_run(&own->replayer.sandbox, &jobs, job_count, &results, error));
  for (size_t i = 0, next = 0; has_run && i < count; next += versions_to_run(own, &tests[i++]))
    has_run = add_result(own, first + (uint32_t)i, &tests[i],
                         runs_on_jvm(own, &tests[i]) ? &results.at[next] : NULL, error);
  for (uint32_t i = 0; i < count; i++)
    stored_test_free(&tests[i]);
  VECTOR_EACH (result, results)
    process_result_free(result);
  VECTOR_FREE(results);
  VECTOR_FREE(jobs);
  return has_run;
}

static enum exit_status replay_all(struct java_replayer *own, struct error *error) {
  const struct subject *subject = &own->replayer.subject;
  mode_t mask = umask(S_IWGRP | S_IWOTH); // a job runs as another user
  bool is_ready = sandbox_import(&own->replayer.sandbox, text_of(own, machine_resource(JAVA_API)),
                                 "tine.jar", error) &&
                  import_program(own, false, error) &&
                  (!setup_compares(&subject->run->setup) || import_program(own, true, error)) &&
                  compile_tests(own, error);
  umask(mask);
  for (uint32_t first = subject->first; is_ready && first <= subject->last;
       first += TESTS_PER_BATCH)
    is_ready =
        run_batch(own, first, (uint32_t)min_u64(subject->last - first + 1, TESTS_PER_BATCH), error);
  if (!is_ready || !results_finish(&own->results, error))
    return STATUS_BAD_INPUT;
  return own->results.counts[AGREEMENT_CONTRADICTED] ? STATUS_FINDINGS : STATUS_CLEAN;
}

enum exit_status java_replay(const struct settings *settings, const struct subject *subject,
                             struct terminal *messages, struct error *error) {
  if (settings->native || settings->sanitize || settings->gcov || settings->gdb) {
    fail(error, "--native, --sanitize, --gcov and --gdb are not for Java; run the exported JUnit "
                "tests instead");
    return STATUS_BAD_INPUT;
  }
  const struct run_setup *setup = &subject->run->setup;
  const atomic_int *stop = signals_catch_stop(); // so that the scratch folders are removed
  struct java_replayer own = {.replayer = {.settings = settings, .subject = *subject},
                              .package = setup->entry ? setup->entry : "",
                              .jdk = java_newest_jdk(),
                              .results = results_new(settings, subject->is_test)};
  byte_vector shared_files = {0};
  run_files_warn(subject->run, DEPENDENCY_PROGRAM, "so its predictions may not hold", messages);
  enum exit_status status =
      sandbox_open(&own.replayer.sandbox,
                   &(struct sandbox_options){.isolated = !settings->no_sandbox, .stop = stop},
                   &shared_files, error)
          ? replay_all(&own, error)
          : STATUS_BAD_INPUT;
  sandbox_close(&own.replayer.sandbox);
  results_free(&own.results);
  for (size_t i = 0; i < COUNT_OF(own.inputs); i++) {
    java_inputs_free(&own.inputs[i]);
    VECTOR_FREE(own.inside[i]);
  }
  VECTOR_FREE(shared_files);
  VECTOR_FREE(own.class_path);
  names_free(&own.names);
  if (!*stop)
    return status;
  fail(error, "the replay was interrupted");
  return STATUS_TINE_FAILED;
}
