// Loads a program and explores it, for every command that does.
#include "base/system/clock.h"
#include "command/options.h"
#include "command/signals.h"
#include "explore/workers/worker_pool.h"
#include "session/session.h"
#include "session/token_file.h"

#include <string.h>

// For a libFuzzer harness.
enum { USUAL_LENGTH = 512, USUAL_SYNCED_LENGTH = 4096 };

// An earlier run's tests are read when tine-last may lead to this run, and from another directory.
static const char *pin_run(struct session *session, const char *path) {
  char *real = is_run_folder(path) ? realpath(path, NULL) : NULL;
  if (!real)
    return path;
  const char *pinned = names_adopt(&session->names, real);
  return !session->resumption && !strstr(path, "tine-last") ? path : pinned;
}

static bool load_filters(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  for (size_t i = 0; i < settings->suppressions.count; i++)
    if (!suppressions_load(&session->suppressions, settings->suppressions.at[i], error))
      return false;
  if (settings->reuse &&
      !(session->reused = stored_run_open(pin_run(session, settings->reuse), error)))
    return false;
  return !settings->baseline ||
         baseline_load(&session->baseline, pin_run(session, settings->baseline), error);
}

// These look at all of the program before the search starts.
static bool needs_whole_program(const struct session *session) {
  const struct settings *settings = session->settings;
  return session->watcher || session_move(session).from || session->reused || settings->target ||
         settings->lazy.count || settings->focus.count || settings->excluded.count;
}

// Leaves no program, but succeeds, if the run is stopped meanwhile.
static bool load_program(struct session *session, struct error *error) {
  // A run that goes on has its copy already, and a shard's is in its split.
  const struct stored_run *resumed = session->resumption ? session->resumption->resumed : NULL;
  bool wants_copy = !session->watcher && (!resumed || stored_run_is_outdated(resumed));
  session->terms = terms_new();
  session->program =
      session->frontend->load(session, session->terms, wants_copy ? &session->copy : NULL, error);
  if (session->program && needs_whole_program(session) &&
      !program_complete(session->program, session->stop)) {
    program_free(session->program);
    session->program = NULL;
  }
  return session->program || *session->stop;
}

static bool follow_test(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  if (!ktest_read(settings->follow, &session->followed, error))
    return false;
  struct given_inputs inputs = {0};
  VECTOR_EACH (input, session->followed.inputs)
    VECTOR_PUSH(inputs.values,
                (struct given_input){input->bytes.at, input->bytes.count, input->name});
  VECTOR_PUSH(session->options.given, inputs);
  session->options.only_given = true;
  return true;
}

// Reads the options that mean something only of a loaded program.
static bool aim_search(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  const struct program *program = session->program;
  session->options = settings->explore;
  session->options.frontend = session->frontend->name;
  session->options.builtins = session->frontend->builtins;
  session->options.expects_seeds = settings->afl_sync;
  session->options.bounds_preemptions = options_given(settings, "--max-preemptions");
  if (!program)
    return true;
  if (settings->follow && !follow_test(session, error))
    return false;
  if (settings->max_length && !program->is_fuzz_target)
    return fail(error, "--max-length is for a libFuzzer harness, and this program has a main");
  if (settings->target &&
      !(session->options.target = target_find(program, settings->target, error)))
    return false;
  VECTOR_EACH (list, settings->lazy)
    if (!lazy_find(program, *list, &session->options.lazy_functions, error))
      return false;
  VECTOR_EACH (path, settings->dictionaries)
    if (!token_file_read(*path, &session->options.tokens, error))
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

static bool take_earlier_work(struct session *session, struct error *error) {
  const struct resumption *resumption = session->resumption;
  if (resumption && resumption->resumed)
    return run_resume(session->run, resumption->resumed, error);
  if (resumption && resumption->split)
    return run_gather(session->run, resumption->split, resumption->shards, error);
  return !session->reused || run_reuse(session->run, session->reused, error);
}

static const struct run_result *explore_with_workers(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  bool gathers = session->resumption && session->resumption->split;
  if (settings->follow) // one path cannot be shared out
    return run_explore(session->run, NULL, error);
  if (settings->cluster || settings->jobs == 1 || gathers)
    return run_explore(session->run, settings->cluster, error);
  struct worker_pool *worker_pool = local_workers_new(settings->jobs);
  const struct run_result *result = run_explore(session->run, worker_pool, error);
  worker_pool->finish(worker_pool);
  return result;
}

static enum exit_status finish(struct session *session, struct run_result result,
                               struct error *error) {
  const struct frontend *frontend = session->frontend;
  session_list_unmatched(session, &result);
  if ((frontend->finish && !frontend->finish(session, &result, error)) ||
      !run_writer_finish(session->writer, &result, error))
    return STATUS_TINE_FAILED;
  run_tidy(session->run);
  return frontend->conclude ? frontend->conclude(session, &result, error)
                            : session_conclude(session, &result, error);
}

static enum exit_status explore(struct session *session, struct error *error) {
  const struct frontend *frontend = session->frontend;
  const struct settings *settings = session->settings;
  session->options.max_length = session->corpus.max_length;
  session->options.arguments = session->setup.arguments;
  session->options.environment = session->surroundings.variables;
  session->options.host_folders = session->surroundings.folders;
  session->options.solver.stop = session->stop;
  bool has_workers = settings->jobs > 1 || settings->cluster;
  session->options.setup = session->setup.command.count || has_workers ? &session->setup : NULL;
  session->options.keeps_no_checkpoint = session->keeps_no_checkpoint;
  session->options.digests = &session->digests;
  if (settings->preset == PRESET_TRADITIONAL && !session->options.searchers)
    session->options.searchers = 1 << SEARCH_DFS;
  session->observer = session_observer(session);
  if (frontend->start)
    frontend->start(session);
  if (!program_grows(session->program))
    session_survey(session);
  session_warn(session);
  byte_vector found_again = session_rerun_baseline(session);
  session->run = run_new(session->program, &session->options, &session->observer, session->writer);
  bool is_ready = take_earlier_work(session, error);
  if (is_ready)
    run_adopt_findings(session->run, &found_again, session->resumption);
  VECTOR_FREE(found_again);
  if (!is_ready)
    return STATUS_BAD_INPUT;
  session->is_searching = true;
  const struct run_result *result = explore_with_workers(session, error);
  return result ? finish(session, *result, error) : STATUS_TINE_FAILED;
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
  return run_writer_finish(session->writer, &result, error)
             ? session_conclude(session, &result, error)
             : STATUS_TINE_FAILED;
}

// Freeing millions of states takes seconds, and exiting does it at once. So the engine is torn down
// only where a leak checker is watching.
static void free_session(struct session *session) {
  session_free_baseline(session);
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
  if (session->frontend->close)
    session->frontend->close(session);
  VECTOR_EACH (input, session->setup.inputs)
    free((void *)*input);
  VECTOR_FREE(session->setup.inputs);
  VECTOR_FREE(session->setup.arguments);
  VECTOR_FREE(session->setup.command);
  VECTOR_FREE(session->setup.dependencies);
  VECTOR_FREE(session->included);
  names_free(&session->names);
  program_digests_free(&session->digests);
  stored_run_free(session->reused);
  free((void *)session->setup.directory);
  property_free(&session->property);
  VECTOR_FREE(session->libraries);
  corpus_free(&session->corpus);
  free((void *)session->options.target);
  VECTOR_FREE(session->options.lazy_functions);
  VECTOR_FREE(session->options.tokens);
  if (session->settings->follow && session->options.given.count) {
    VECTOR_FREE(session->options.given.at[0].values);
    VECTOR_FREE(session->options.given);
  }
  ktest_free(&session->followed);
  surroundings_free(&session->surroundings);
  source_cache_free(&session->sources);
  suppressions_free(&session->suppressions);
}

void session_start_timer(const struct session *session) {
  const struct settings *settings = session->settings;
  double left = settings->explore.started + settings->max_seconds - clock_seconds();
  double least = settings->baseline ? settings->max_seconds / 2 : 0;
  if (settings->max_seconds > 0)
    signals_stop_after(left > least ? left : least);
}

static bool prepare(struct session *session, struct error *error) {
  struct settings *settings = session->settings;
  if (!session_check_files(session, error) ||
      !property_apply(&session->property, settings, error) ||
      !session_check_settings(settings, error) || !session_open_frontend(session, error))
    return false;
  if (!settings->baseline) // whose tests are rerun whatever the limit
    session_start_timer(session);
  return surroundings_read(settings, &session->surroundings, error) &&
         load_filters(session, error) && load_program(session, error) &&
         aim_search(session, error) && session_focus(session, error) &&
         session_check_unchanged(session, error) && session_create_folder(session, error);
}

enum exit_status session_run(struct session *session, struct error *error) {
  void *memory = session->own ? NULL : xcalloc(1, session->frontend->size + 1);
  session->own = memory ? memory : session->own;
  session->stop = signals_catch_stop();
  enum exit_status status = STATUS_BAD_INPUT;
  if (prepare(session, error))
    status = session->program ? explore(session, error) : finish_unloaded(session, error);
  free_session(session);
  free(memory);
  return status;
}

enum exit_status run_session(const struct settings *settings, const struct run_watcher *watcher,
                             struct resumption *resumption, struct terminal *messages,
                             struct error *error) {
  struct settings adjusted = *settings;
  struct session session = {
      .settings = &adjusted, .watcher = watcher, .resumption = resumption, .terminal = messages};
  session.frontend = session_choose_frontend(&session, error);
  return session.frontend ? session_run(&session, error) : STATUS_BAD_INPUT;
}
