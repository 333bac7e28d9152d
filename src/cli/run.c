// tine run: loads a program, explores it, and reports what is found as it is found.
#include "cli/run.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/corpus.h"
#include "cli/driven.h"
#include "cli/machine.h"
#include "cli/native_libraries.h"
#include "cli/options.h"
#include "cli/signals.h"
#include "cli/surroundings.h"
#include "cli/test_comp/property.h"
#include "cli/test_comp/suite.h"
#include "explore/crew/crew.h"
#include "front/front.h"
#include "report/diagnostic.h"
#include "report/totals.h"
#include "store/baseline.h"
#include "store/invocation.h"
#include "store/suppressions.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { LEAST_MEMORY = 16 << 20, MAX_UNDEFINED_LISTED = 40, MOST_JOBS = 1024 };
// For a libFuzzer harness.
enum { USUAL_LENGTH = 512, USUAL_SYNCED_LENGTH = 4096, MOST_LENGTH = (4 << 20) - 4 };

struct session {
  const struct settings *settings;
  const struct run_watcher *watcher; // NULL for `tine run` itself
  struct sequel *sequel;             // NULL for a run that starts and ends by itself
  struct stored_run *reused;
  struct program_digests digests;
  struct terminal *terminal;
  const atomic_int *stop;
  struct suppressions suppressions;
  struct baseline baseline;
  struct surroundings surroundings;
  struct library_host libraries;
  struct pipeline pipeline;
  struct property property;
  struct suite suite;
  struct corpus corpus;
  struct driven_run driven;
  struct terms *terms;
  struct program *program;
  struct run_setup setup;
  struct run_writer *writer;
  struct explore_options options;
  struct explore_observer observer;
  struct run *run;
  uint64_t new_findings, known_findings;
  double progress_printed_at;
};

static bool is_suppressed(void *context, enum finding_kind kind, const struct place *place) {
  const struct session *session = context;
  return suppressions_match(&session->suppressions, kind, place);
}

static bool on_finding(void *context, const struct finding_record *finding,
                       const struct test_record *test) {
  struct session *session = context;
  suite_add_finding(&session->suite, finding, test);
  export_add_finding(&session->driven.export, finding);
  if (baseline_claim(&session->baseline, finding)) {
    session->known_findings++;
    run_writer_mark_known(session->writer);
    if (!session->settings->quiet)
      diagnostic_print_heading(session->terminal, finding, true);
    return false;
  }
  session->new_findings++;
  struct test_record described = *test;
  if (!described.driven.inputs)
    described.driven.inputs = session->driven.newest_inputs;
  struct diagnostic diagnostic = {finding, &described, &session->setup,
                                  .run_folder = run_writer_path(session->writer)};
  diagnostic_print(session->terminal, &diagnostic);
  return session->settings->stop_on_finding;
}

static void on_progress(void *context, const struct run_totals *totals) {
  struct session *session = context;
  corpus_import(&session->corpus);
  if (!session->settings->quiet)
    totals_print_progress(session->terminal, totals, &session->progress_printed_at);
}

static bool on_test(void *context, uint32_t number, const struct test_record *test,
                    struct error *error) {
  struct session *session = context;
  suite_add_test(&session->suite, number, test);
  if (test->driven.inputs) // it is a shard's
    run_writer_describe_test(session->writer, &test->driven);
  else if (session->driven.options.count)
    driven_add_test(&session->driven, session->writer, session->setup.arguments, number, test);
  return suite_check(&session->suite, error) &&
         corpus_add_test(&session->corpus, number, test, error);
}

static void on_message(void *context, const struct place *place, const char *text) {
  const struct session *session = context;
  if (!session->settings->quiet)
    diagnostic_print_message(session->terminal, place, text);
}

static bool check_backend(enum solver_backend backend, struct error *error) {
  const char *program = solver_backend_program(backend);
  return !program || file_is_on_path(program) ||
         fail(error, "the solver %s is not on PATH; install it, or choose another", program);
}

// `--dump-ir a.c b.c` is what someone writes who takes the option for a flag.
static bool check_dump(const struct settings *settings, struct error *error) {
  const char *path = settings->dump_ir;
  if (!path)
    return true;
  bool precious = file_has_suffix(path, ".c");
  VECTOR_EACH (input, settings->operands)
    precious |= file_is_same(path, *input);
  return !precious ||
         fail(error, "--dump-ir would overwrite %s; give it a file to write, such as after.ll",
              path);
}

static bool check_sharing(const struct settings *settings, struct error *error) {
  if (!settings->jobs || settings->jobs > MOST_JOBS)
    return fail(error, "--jobs takes a number from 1 to %d", MOST_JOBS);
  uint64_t memory = settings->explore.max_memory;
  if (memory && memory / settings->jobs < LEAST_MEMORY)
    return fail(error, "--max-memory is for all the jobs together, and each needs at least 16M");
  const char *sharing = settings->cluster    ? "mpirun"
                        : settings->shards   ? "split"
                        : settings->jobs > 1 ? "--jobs"
                                             : NULL;
  const char *alone = settings->lazy.count                     ? "--lazy"
                      : settings->afl_sync                     ? "--afl-sync"
                      : settings->shards                       ? NULL
                      : settings->native_libraries.count       ? "--native-lib"
                      : settings->explore.solver.dumps_queries ? "--dump-queries"
                                                               : NULL;
  if (sharing && alone)
    return fail(error, "%s works in one process only, so it cannot go with %s", alone, sharing);
  return !(settings->reuse && settings->lazy.count) || fail(error, "--reuse cannot go with --lazy");
}

static bool check_settings(const struct settings *settings, struct error *error) {
  if (!settings->operands.count)
    return fail(error, "no input; name C, bitcode or a program built by 'tine cc', as in "
                       "'tine run harness.c'");
  uint64_t memory = settings->explore.max_memory;
  if (memory && memory < LEAST_MEMORY)
    return fail(error, "--max-memory of %" PRIu64 " bytes is too little; write at least 16M",
                memory);
  if (__builtin_popcount(settings->explore.searchers & CONCOLIC_SEARCHERS) > 1)
    return fail(error, "--search takes only one of dart, random-branch, cfg and generational");
  if (settings->explore.exact &&
      (settings->lazy.count || settings->explore.insisted & REDUCING_TECHNIQUES))
    return fail(error,
                "--exact follows every path on its own, so it cannot go with --lazy, or with "
                "--enable merge, prune or summaries");
  if (settings->lazy.count && (settings->seeds.count || settings->afl_sync))
    return fail(error, "--lazy makes values up, so it cannot follow seeds; leave one of them out");
  if (settings->max_length > MOST_LENGTH)
    return fail(error, "--max-length must be under 4M");
  return check_sharing(settings, error) && driver_check_options(&settings->driver, error) &&
         check_dump(settings, error) && check_backend(settings->explore.solver.backend, error) &&
         check_backend(settings->explore.solver.second_backend, error);
}

static bool load_filters(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  for (size_t i = 0; i < settings->suppressions.count; i++)
    if (!suppressions_load(&session->suppressions, settings->suppressions.at[i], error))
      return false;
  if (settings->reuse && !(session->reused = stored_run_open(settings->reuse, error)))
    return false;
  return !settings->baseline || baseline_load(&session->baseline, settings->baseline, error);
}

static bool read_pipeline(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  struct pipeline *pipeline = &session->pipeline;
  VECTOR_EACH (list, settings->passes)
    if (!pipeline_add(pipeline, *list, error))
      return false;
  if (settings->explore.exact && pipeline->effect > PASS_KEEPS_BRANCHES)
    return fail(error,
                "--exact follows the branches of the code as it is given, and --passes '%s' may "
                "remove some; leave one of them out",
                (const char *)pipeline->given.at);
  for (size_t i = 0; i < pipeline->missing.count && !settings->quiet; i++) {
    char *text = xformat("%s has left LLVM and has no successor, so it does nothing",
                         pipeline->missing.at[i]);
    terminal_message(session->terminal, STYLE_CAUTION, "warning", text);
    free(text);
  }
  return true;
}

// Leaves no program, but succeeds, if the run is stopped meanwhile.
static bool load_program(struct session *session, struct error *error) {
  char *include = machine_resource("include"), *runtime = machine_resource("runtime");
  struct front_options options = {.inputs = session->settings->operands,
                                  .compiler_flags = session->settings->compiler_flags,
                                  .native_functions = session->libraries.functions,
                                  .compiler = machine_compiler(),
                                  .include_folder = include,
                                  .runtime_folder = runtime,
                                  .entry = session->settings->entry,
                                  .pipeline = &session->pipeline,
                                  .dump = session->settings->dump_ir,
                                  .needs_world = session->surroundings.needs_world,
                                  .stop = session->stop};
  options.task = session->watcher         ? TASK_NEVER
                 : session->property.text ? TASK_WITH_PROPERTY
                                          : TASK_IF_IT_LOOKS_SO;
  options.driver = driven_start(&session->driven, &session->settings->driver);
  session->terms = terms_new();
  session->program = front_load(&options, session->terms, error);
  free(include);
  free(runtime);
  return session->program || *session->stop;
}

static bool start_libraries(struct session *session, struct error *error) {
  return !session->program ||
         library_host_start(&session->libraries, session->settings,
                            &session->surroundings.variables,
                            program_pointer_bytes(session->program), session->stop, error);
}

// Reads the options that mean something only of a loaded program.
static bool aim_search(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  const struct program *program = session->program;
  session->options = settings->explore;
  session->options.expects_seeds = settings->afl_sync;
  if (!program)
    return true;
  if (settings->max_length && !program->is_fuzz_target)
    return fail(error, "--max-length is for a libFuzzer harness, and this program has a main");
  if (settings->target &&
      !(session->options.target = target_find(program, settings->target, error)))
    return false;
  VECTOR_EACH (list, settings->lazy)
    if (!lazy_find(program, *list, &session->options.lazy_functions, error))
      return false;
  struct corpus *corpus = &session->corpus;
  if (!corpus_open(corpus, settings, program->is_fuzz_target, &session->options.seeds, error))
    return false;
  uint64_t usual = settings->afl_sync ? USUAL_SYNCED_LENGTH : USUAL_LENGTH;
  if (program->is_fuzz_target)
    corpus->max_length =
        settings->max_length ? settings->max_length : max_u64(usual, corpus->longest);
  return true;
}

static const struct stored_run *earlier_run(const struct session *session) {
  const struct sequel *sequel = session->sequel;
  return !sequel ? NULL : sequel->resumed ? sequel->resumed : sequel->split;
}

static bool check_unchanged(struct session *session, struct error *error) {
  const struct stored_run *earlier = earlier_run(session);
  if (!session->program)
    return !session->sequel || fail(error, "stopped while loading the program");
  if (session->watcher || session->settings->lazy.count)
    return true;
  program_digest(session->program, &session->digests);
  return !earlier || !earlier->setup.program_digest ||
         earlier->setup.program_digest == session->digests.whole ||
         fail(error,
              "the program has changed since %s was started; to build on that run, start a new one "
              "with '--reuse %s'",
              earlier->path, earlier->path);
}

static struct run_writer *reopen_folder(struct session *session, struct error *error) {
  const struct stored_run *resumed = session->sequel->resumed;
  uint32_t tests, findings;
  if (!checkpoint_counts(resumed, &tests, &findings, error))
    return NULL;
  session->setup.split = resumed->setup.split;
  session->setup.shard = resumed->setup.shard;
  session->setup.shards = resumed->setup.shards;
  for (uint32_t i = 0; i < findings; i++) {
    const struct stored_finding *finding = &resumed->findings.at[i];
    baseline_claim(&session->baseline, &finding->record);
    export_add_finding(&session->driven.export, &finding->record);
    ++*(finding->known ? &session->known_findings : &session->new_findings);
  }
  session->driven.first_test = tests + 1;
  return run_writer_reopen(resumed, &session->setup, tests, findings, error);
}

static struct run_writer *open_folder(struct session *session, struct error *error) {
  const struct run_watcher *watcher = session->watcher;
  const struct sequel *sequel = session->sequel;
  if (sequel && sequel->resumed)
    return reopen_folder(session, error);
  // The program is loaded, so the folder can be where the user is.
  if (sequel && sequel->home && chdir(sequel->home) != 0) {
    fail(error, "cannot go back to %s", sequel->home);
    return NULL;
  }
  const char *out =
      watcher ? watcher->claim_folder(watcher->observer.context, error) : session->settings->out;
  return watcher && !out ? NULL : run_writer_new(out, &session->setup, error);
}

static bool create_folder(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  struct run_setup *setup = &session->setup;
  *setup = (struct run_setup){
      .directory = file_absolute(""),
      .compiler_flags = settings->compiler_flags,
      .pointer_bytes = session->program ? program_pointer_bytes(session->program) : sizeof(void *),
      .environment = settings->environment,
      .host_folders = settings->host_folders,
      .native_libraries = session->libraries.paths,
      .driver_options = session->driven.options,
      .entry = settings->entry,
      .baseline = settings->baseline,
      .rewritten = session->pipeline.effect > PASS_KEEPS_FINDINGS,
      .target = settings->target,
      .no_profile = settings->explore.no_profile,
      .replaces_reach_error = session->program && session->program->task.names_reach_error,
      .flat = session->watcher != NULL,
      .program_digest = session->digests.whole,
      .shards = (uint32_t)settings->shards,
      .split = settings->shards ? digest_add(clock_nanoseconds(), (uint64_t)getpid()) | 1 : 0,
      .unchecked = settings->explore.unchecked};
  if (!session->watcher && !settings->lazy.count)
    setup->command = options_lasting(settings);
  VECTOR_EACH (rule, session->suppressions.rules)
    setup->suppressed |= rule->kinds;
  for (size_t i = 0; i < settings->operands.count; i++)
    VECTOR_PUSH(setup->inputs, file_absolute(settings->operands.at[i]));
  VECTOR_PUSH(setup->arguments, settings->operands.at[0]);
  for (size_t i = 0; i < settings->program_arguments.count; i++)
    VECTOR_PUSH(setup->arguments, settings->program_arguments.at[i]);
  struct corpus *corpus = &session->corpus;
  if (corpus->is_fuzz_target)
    VECTOR_PUSH(setup->arguments,
                names_adopt(&corpus->names, xformat("-max_len=%" PRIu64, corpus->max_length)));
  const struct run_watcher *watcher = session->watcher;
  session->writer = open_folder(session, error);
  if (session->sequel && session->writer)
    session->sequel->folder = xstrdup(run_writer_path(session->writer));
  if (watcher && session->writer)
    watcher->start(watcher->observer.context, session->program);
  if (session->writer && (corpus->is_fuzz_target || corpus->has_raw_seed || corpus->sync_folder))
    corpus->run_folder = run_writer_path(session->writer);
  return session->writer != NULL;
}

static void warn_of_undefined(const struct session *session) {
  const string_vector *undefined = program_undefined(session->program);
  if (!undefined->count || session->settings->quiet || session->watcher)
    return;
  byte_vector text = {0};
  text_append_format(&text, "a path will be lost if it uses what is undefined:");
  for (size_t i = 0; i < undefined->count && i < MAX_UNDEFINED_LISTED; i++)
    text_append_format(&text, "%s %s", i ? "," : "", undefined->at[i]);
  if (undefined->count > MAX_UNDEFINED_LISTED)
    text_append_format(&text, " and %zu more", undefined->count - MAX_UNDEFINED_LISTED);
  terminal_message(session->terminal, STYLE_CAUTION, "warning", (const char *)text.at);
  VECTOR_FREE(text);
}

// A misspelt option would leave nothing symbolic, and the verdict would be "safe".
static void warn_of_near_options(const struct session *session) {
  const struct explore_observer *observer = &session->observer;
  VECTOR_EACH (word, session->settings->program_arguments) {
    if (!invocation_resembles_option(*word))
      continue;
    char *text = xformat("'%s' goes to the program as it is, since it is not a symbolic option; "
                         "those are written as in '--sym-files 1 8'",
                         *word);
    observer->message(observer->context, NULL, text);
    free(text);
  }
}

static enum exit_status conclude(const struct session *session, const struct run_result *result,
                                 struct error *error) {
  const struct settings *settings = session->settings;
  if (session->watcher)
    return session->watcher->finish(session->watcher->observer.context, result, error);
  enum exit_status status = STATUS_CLEAN;
  if (session->new_findings)
    status = STATUS_FINDINGS;
  else if (settings->require_safe && result->loss_count)
    status = STATUS_UNKNOWN;
  if (!settings->quiet)
    totals_print_target(session->terminal, &session->setup, result,
                        run_writer_path(session->writer));
  if (!settings->quiet || status == STATUS_UNKNOWN)
    totals_print_summary(session->terminal, result, session->known_findings,
                         run_writer_path(session->writer));
  if (!settings->quiet && session->driven.exported)
    terminal_line(session->terminal, STYLE_PLAIN, "  the tests as C: %s", session->driven.exported);
  if (!settings->quiet && result->totals.waiting_states && session->setup.command.count &&
      !settings->shards)
    terminal_line(session->terminal, STYLE_PLAIN, "  to go on: tine resume %s",
                  run_writer_path(session->writer));
  if (settings->stats)
    totals_print_counters(session->terminal, &result->totals);
  return status;
}

static bool take_earlier_work(struct session *session, struct error *error) {
  const struct sequel *sequel = session->sequel;
  if (sequel && sequel->resumed)
    return run_resume(session->run, sequel->resumed, error);
  session->driven.first_test = sequel && sequel->split;
  if (sequel && sequel->split)
    return run_gather(session->run, sequel->split, sequel->shards, error);
  return !session->reused || run_reuse(session->run, session->reused, error);
}

static const struct run_result *explore_with_crew(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  bool gathers = session->sequel && session->sequel->split;
  if (settings->cluster || settings->jobs == 1 || gathers)
    return run_explore(session->run, settings->cluster, error);
  struct crew *crew = local_crew_new(settings->jobs);
  const struct run_result *result = run_explore(session->run, crew, error);
  crew->finish(crew);
  return result;
}

static enum exit_status explore(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  session->options.max_length = session->corpus.max_length;
  session->options.assumptions = session->driven.driver.assumptions;
  session->options.arguments = session->setup.arguments;
  session->options.environment = session->surroundings.variables;
  session->options.host_folders = session->surroundings.folders;
  session->options.native = session->libraries.paths.count ? &session->libraries.hook : NULL;
  session->options.solver.stop = session->stop;
  session->options.setup = session->setup.command.count ? &session->setup : NULL;
  session->options.digests = &session->digests;
  if (settings->preset == PRESET_TRADITIONAL && !session->options.searchers)
    session->options.searchers = 1 << SEARCH_DFS;
  session->observer =
      session->watcher
          ? session->watcher->observer
          : (struct explore_observer){session,    is_suppressed, on_finding, on_progress,
                                      on_message, on_test,       NULL};
  if (session->program->task.is_task)
    suite_start(&session->suite, run_writer_path(session->writer), &session->setup,
                settings->operands.at[0], session->property.text);
  warn_of_undefined(session);
  warn_of_near_options(session);
  session->run = run_new(session->program, &session->options, &session->observer, session->writer);
  if (!take_earlier_work(session, error))
    return STATUS_BAD_INPUT;
  const struct run_result *result = explore_with_crew(session, error);
  if (!result || !driven_finish(&session->driven, session->writer, &session->setup, error) ||
      !run_writer_finish(session->writer, result, error) || !suite_check(&session->suite, error))
    return STATUS_TINE_FAILED;
  run_tidy(session->run);
  return conclude(session, result, error);
}

static enum exit_status finish_unloaded(struct session *session, struct error *error) {
  struct loss_record loss = {.reason = loss_for_stop(*session->stop),
                             .detail = "while loading the program",
                             .place = {.file = "", .directory = "", .function = ""},
                             .count = 1};
  struct run_result result = {.totals.seconds =
                                  clock_seconds() - session->settings->explore.started,
                              .losses = &loss,
                              .loss_count = 1};
  return run_writer_finish(session->writer, &result, error) ? conclude(session, &result, error)
                                                            : STATUS_TINE_FAILED;
}

// Freeing millions of states takes seconds, and exiting does it at once. So the engine is torn down
// only where a leak checker is watching.
static void free_session(struct session *session) {
#ifdef TINE_SANITIZED
  if (session->run)
    run_free(session->run);
  if (session->program)
    program_free(session->program);
  if (session->terms)
    terms_free(session->terms);
#endif
  if (session->writer)
    run_writer_free(session->writer);
  VECTOR_EACH (input, session->setup.inputs)
    free((void *)*input);
  VECTOR_FREE(session->setup.inputs);
  VECTOR_FREE(session->setup.arguments);
  VECTOR_FREE(session->setup.command);
  program_digests_free(&session->digests);
  stored_run_free(session->reused);
  free((void *)session->setup.directory);
  pipeline_free(&session->pipeline);
  property_free(&session->property);
  suite_free(&session->suite);
  library_host_close(&session->libraries);
  driven_free(&session->driven);
  corpus_free(&session->corpus);
  free((void *)session->options.target);
  VECTOR_FREE(session->options.lazy_functions);
  surroundings_free(&session->surroundings);
  baseline_free(&session->baseline);
  suppressions_free(&session->suppressions);
}

enum exit_status run_session(const struct settings *settings, const struct run_watcher *watcher,
                             struct sequel *sequel, struct terminal *messages,
                             struct error *error) {
  struct settings adjusted = *settings;
  struct session session = {.settings = &adjusted,
                            .watcher = watcher,
                            .sequel = sequel,
                            .terminal = messages,
                            .stop = signals_catch_stop()};
  if (settings->max_seconds > 0)
    signals_stop_after(settings->explore.started + settings->max_seconds - clock_seconds());
  enum exit_status status = STATUS_BAD_INPUT;
  if (property_apply(&session.property, &adjusted, error) && check_settings(settings, error) &&
      read_pipeline(&session, error) && surroundings_read(settings, &session.surroundings, error) &&
      load_filters(&session, error) && library_host_read(&session.libraries, settings, error) &&
      load_program(&session, error) && aim_search(&session, error) &&
      check_unchanged(&session, error) && start_libraries(&session, error) &&
      create_folder(&session, error))
    status = session.program ? explore(&session, error) : finish_unloaded(&session, error);
  free_session(&session);
  return status;
}

enum exit_status command_run(const struct settings *settings, struct terminal *messages,
                             struct error *error) {
  return run_session(settings, NULL, NULL, messages, error);
}
