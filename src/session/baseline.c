// --baseline: reruns the earlier run's tests on this program, tries this run's findings on the
// earlier program, and tells which earlier findings are gone.
#include "base/system/clock.h"
#include "session/session.h"

#include <math.h>
#include <string.h>

// Besides those of findings. A run with `--tests all` may have millions.
enum { MOST_OTHER_TESTS = 1024 };

const struct program *session_source_program(const struct session *session) {
  return session->program->plain ? session->program->plain : program_outline(session->program);
}

void session_keep_program(struct session *session) {
  if (!session->copy.count)
    return;
  struct source_cache cache = {0};
  byte_vector sources = {0};
  const char *latest = NULL;
  VECTOR_EACH (at, session_source_program(session)->locations)
    if (!at->in_runtime && at->line && at->file != latest) {
      latest = at->file;
      source_cache_put_file(&cache, &(struct place){at->file, at->directory, .line = 0}, &sources);
    }
  program_copy_write(session->writer, &session->setup, &session->copy, &sources);
  source_cache_free(&cache);
  VECTOR_FREE(sources);
  if (!session->baseline.run)
    VECTOR_FREE(session->copy);
}

// Each test runs twice, and no path was longer than its whole run.
static uint64_t budget_of(const struct run_totals *totals) {
  return 2 * totals->counters.instructions;
}

static struct test_verdict rerun_test(struct session *session, struct test_runner *runner,
                                      uint32_t number) {
  struct stored_test test;
  struct error cause;
  struct test_verdict verdict = {0};
  if (!stored_test_read(session->baseline.run, number, &test, &cause))
    session_warning(session, xformat("a test of the baseline is not rerun: %s", cause.message));
  else if (test.record.outcome != OUTCOME_PARTIAL) // which may never end
    verdict = test_runner_run(runner, &test.record);
  stored_test_free(&test);
  return verdict;
}

byte_vector session_rerun_baseline(struct session *session) {
  const struct stored_run *old = session->baseline.run;
  if (!old)
    return (byte_vector){0};
  if (session->setup.shard || session->settings->follow) {
    session_start_timer(session);
    return (byte_vector){0};
  }
  struct test_runner *runner = test_runner_new(session->program, &session->options,
                                               &session->observer, budget_of(&old->result.totals));
  struct map done = {0};
  // Tests that share a long path would take quadratic time, where the search runs it once.
  VECTOR_EACH (finding, old->findings) {
    bool is_deferred = session->copy.count && test_runner_is_spent(runner);
    VECTOR_PUSH(session->verdicts, is_deferred ? (struct test_verdict){0}
                                               : rerun_test(session, runner, finding->record.test));
    session->first_deferred += !is_deferred;
    map_put(&done, finding->record.test + 1ULL, true);
  }
  // The others get a quarter of the time, and the search at least half.
  const struct settings *settings = session->settings;
  double due =
      settings->max_seconds > 0 ? settings->explore.started + settings->max_seconds / 4 : INFINITY;
  test_runner_stop_at(runner, due);
  for (uint32_t number = 1, others = 0; number <= old->test_count && others < MOST_OTHER_TESTS &&
                                        !*session->stop && clock_seconds() < due;
       number++)
    if (!map_find(&done, number + 1ULL)) {
      rerun_test(session, runner, number);
      others++;
    }
  session_start_timer(session);
  byte_vector findings = test_runner_take_findings(runner);
  test_runner_free(runner);
  map_free(&done);
  return findings;
}

static bool suppresses_nothing(void *context, enum finding_kind kind, const struct place *place) {
  (void)context, (void)kind, (void)place;
  return false;
}

// Of what a program meets outside itself, and an input does not decide.
static uint64_t world_digest(const struct run_setup *setup) {
  uint64_t digest = 0;
  VECTOR_EACH (variable, setup->environment)
    digest = digest_add_text(digest, *variable);
  VECTOR_EACH (file, setup->dependencies)
    if (file->role == DEPENDENCY_HOST_FILE ||
        (file->role == DEPENDENCY_LIBRARY && setup->native_libraries.count))
      digest = digest_add(digest, file->hash);
  return digest;
}

static bool load_copy(struct session *session, const byte_vector *copy,
                      const struct explore_observer *observer, struct loaded_copy *loaded,
                      struct error *error) {
  loaded->terms = terms_new();
  loaded->program = session->frontend->load_copy(session, wire_of(copy), loaded->terms, error);
  if (loaded->program)
    loaded->runner = test_runner_new(loaded->program, &session->options, observer,
                                     budget_of(&session->baseline.run->result.totals));
  return loaded->program;
}

static void free_copy(struct loaded_copy *loaded) {
  test_runner_free(loaded->runner);
  if (loaded->program)
    program_free(loaded->program);
  if (loaded->terms)
    terms_free(loaded->terms);
}

// From each identity to how many of the baseline's findings with it are unclaimed.
static struct map count_unclaimed(const struct session *session) {
  const struct baseline_entry *entries = session->baseline.entries.at;
  struct map unclaimed = {0};
  for (size_t i = 0; i < session->verdicts.count; i++)
    *map_slot(&unclaimed, entries[i].identity) += !entries[i].is_claimed;
  return unclaimed;
}

byte_vector session_rerun_rest(void *context) {
  struct session *session = context;
  struct map unclaimed = count_unclaimed(session);
  struct loaded_copy own = {0};
  struct error cause;
  for (size_t i = session->first_deferred;
       i < session->verdicts.count && *session->stop != STOP_INTERRUPTED; i++) {
    if (!map_get(&unclaimed, session->baseline.entries.at[i].identity))
      continue;
    if (!own.runner && !load_copy(session, &session->copy, &session->observer, &own, &cause)) {
      session_warning(session,
                      xformat("some of the baseline's tests are not rerun: %s", cause.message));
      break;
    }
    session->verdicts.at[i] =
        rerun_test(session, own.runner, session->baseline.run->findings.at[i].record.test);
  }
  byte_vector findings = own.runner ? test_runner_take_findings(own.runner) : (byte_vector){0};
  free_copy(&own);
  map_free(&unclaimed);
  return findings;
}

static bool load_old_program(struct session *session, struct error *error) {
  struct old_program *old = &session->old;
  if (!program_copy_read(session->baseline.run, &old->copy, error))
    return false;
  if (!old->copy.bitcode.count)
    return true;
  if (strcmp(session->baseline.run->setup.frontend, session->frontend->name) != 0)
    return fail(error, "it is in another language");
  if (world_digest(&session->baseline.run->setup) != world_digest(&session->setup))
    return fail(error, "its environment, host files or native libraries were different");
  old->observer =
      (struct explore_observer){.suppressed = suppresses_nothing, .claim = session->observer.claim};
  if (!load_copy(session, &old->copy.bitcode, &old->observer, &old->loaded, error))
    return false;
  *test_runner_sources(old->loaded.runner) = old->copy.sources;
  old->copy.sources = (struct source_cache){0};
  return true;
}

// The baseline gains whatever its program fails with. False if that is nothing further.
static bool try_on_old_program(struct session *session, const struct test_record *test) {
  struct old_program *old = &session->old;
  struct error cause;
  if (!old->was_tried && !load_old_program(session, &cause))
    session_warning(session,
                    xformat("findings are not tried on the baseline's program: %s", cause.message));
  old->was_tried = true;
  struct test_runner *runner = old->loaded.runner;
  if (!runner)
    return false;
  size_t before, after;
  test_runner_findings(runner, &before);
  test_runner_run(runner, test);
  const struct listed_finding *findings = test_runner_findings(runner, &after);
  for (size_t i = before; i < after; i++) {
    struct finding_record record = {findings[i].kind, findings[i].place,
                                    .cause = findings[i].cause};
    char *source = source_cache_line(test_runner_sources(runner), &record.place);
    baseline_add(&session->baseline, &old->copy.setup, &record, source);
    free(source);
  }
  byte_vector unused = test_runner_take_findings(runner);
  VECTOR_FREE(unused);
  return after > before;
}

bool session_is_known(void *context, const struct finding_record *finding,
                      const struct test_record *test) {
  struct session *session = context;
  struct baseline *baseline = &session->baseline;
  if (baseline->run && !finding->place.line)
    session_warning(session, xformat("a finding in %s has no line, so the baseline cannot tell it "
                                     "from another there; compile the program with -g",
                                     finding->place.function));
  return baseline->run && (baseline_claim(baseline, &session->setup, finding) ||
                           (try_on_old_program(session, test) &&
                            baseline_claim(baseline, &session->setup, finding)));
}

static uint64_t key_of_function(enum finding_kind kind, const struct place *place) {
  return digest_add_text(kind, place->function) | 1;
}

// A finding that is silenced now, or whose test still fails as another finding, is left out.
static void add_unmatched(struct session *session, size_t index, bool is_proved,
                          const struct map *new_findings) {
  struct stored_finding finding = session->baseline.run->findings.at[index];
  struct finding_record *record = &finding.record;
  struct test_verdict verdict = session->verdicts.at[index];
  if (!finding_set_has(finding_set_of_frontend(session->setup.frontend), record->kind) ||
      finding_set_has(session->options.unchecked, record->kind) ||
      suppressions_match(&session->suppressions, record->kind, &record->place))
    return;
  bool is_fixed = verdict.has_exited || is_proved;
  if (finding_set_has(verdict.kinds_met, record->kind) &&
      (!finding_kind_goes_on(record->kind) ||
       map_find(new_findings, key_of_function(record->kind, &record->place)) ||
       finding_set_has(session->setup.suppressed, record->kind)))
    return;
  record->place.file = baseline_file(&session->baseline, &record->place);
  VECTOR_PUSH(session->unmatched.list, (struct unmatched_finding){finding, is_fixed});
}

void session_list_unmatched(struct session *session, const struct run_result *result) {
  const struct baseline_entry *entries = session->baseline.entries.at;
  struct map new_findings = {0}, unclaimed = count_unclaimed(session);
  for (size_t i = 0; i < result->finding_count; i++)
    if (!result->findings[i].known)
      map_put(&new_findings, key_of_function(result->findings[i].kind, &result->findings[i].place),
              true);
  // A finding claims any copy of its line, so the tests tell which copies are the ones that went.
  for (int still_fails = false; still_fails <= true; still_fails++)
    for (size_t i = 0; i < session->verdicts.count; i++) {
      enum finding_kind kind = session->baseline.run->findings.at[i].record.kind;
      bool is_met = finding_set_has(session->verdicts.at[i].kinds_met, kind);
      uint64_t *left = map_slot(&unclaimed, entries[i].identity);
      if (is_met != still_fails || !*left)
        continue;
      --*left;
      add_unmatched(session, i, !result->loss_count && !new_findings.count, &new_findings);
    }
  for (size_t i = 0; i < session->baseline.undecided.list.count; i++)
    if (!entries[session->baseline.run->findings.count + i].is_claimed)
      VECTOR_PUSH(session->unmatched.list,
                  (struct unmatched_finding){session->baseline.undecided.list.at[i].finding,
                                             !result->loss_count && !new_findings.count});
  map_free(&new_findings);
  map_free(&unclaimed);
  byte_vector bytes = {0};
  unmatched_put(&session->unmatched, &bytes);
  if (session->baseline.run)
    run_writer_keep(session->writer, KEPT_UNMATCHED, &bytes, true);
  VECTOR_FREE(bytes);
}

void session_free_baseline(struct session *session) {
  struct old_program *old = &session->old;
  free_copy(&old->loaded);
  program_copy_free(&old->copy);
  unmatched_free(&session->unmatched);
  VECTOR_FREE(session->verdicts);
  VECTOR_FREE(session->copy);
  baseline_free(&session->baseline);
}
