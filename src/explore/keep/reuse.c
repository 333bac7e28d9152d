// --reuse: takes an earlier run's answers, runs its tests again, and skips what it finished.
//
// A skipped subtree may have had faults that were not reported, being repeats. So each earlier
// finding must come back with its test, or else no subtree that can reach its line is skipped.
#include "features/reuse.h"
#include "base/text.h"
#include "explore/run.h"
#include "solver/memo.h"
#include "store/sources/source.h"

#include <string.h>

enum { LEAST_TRIAL = 1 << 24 };

// A fault that the plain program does not confirm, or solvers that disagree, are losses that no
// subtree is blamed for. `tine klee` has other checks, and omits spurious events.
uint64_t reuse_context(const struct run *run) {
  const struct program *program = run->program;
  const struct explore_options *options = run->options;
  if (options->host_folders.count || !finding_set_is_empty(options->setup->suppressed) ||
      options->seeds.count || options->expects_seeds || options->target || program->plain ||
      options->solver.second_backend != BACKEND_AUTO || options->omits_spurious_events ||
      firmware_needs_engine(&program->firmware))
    return 0;
  uint64_t digest = digest_add(finding_set_digest(options->unchecked), options->max_symbolic_size);
  digest = digest_add(digest, options->exact << 1 | options->allocations_fail);
  digest = digest_add_text(digest, program->functions.at[program->start].name);
  VECTOR_EACH (argument, options->arguments)
    digest = digest_add_text(digest, *argument);
  digest = digest_add(digest, 0);
  VECTOR_EACH (variable, options->environment)
    digest = digest_add_text(digest, *variable);
  // What is skipped counts as covered only through the old run's tests.
  if (options->tests == TESTS_NONE)
    digest = digest_add(digest, 0);
  VECTOR_EACH (word, options->setup->command)
    if (text_starts_with(*word, "--focus=") || text_starts_with(*word, "--exclude="))
      digest = digest_add_text(digest, *word);
  return digest | 1;
}

static bool rerun_tests(struct run *run, const struct stored_run *stored, struct error *error) {
  bool is_read = true;
  enum loss_reason reason;
  for (uint32_t number = 1; number <= stored->test_count && is_read && !run_must_stop(run, &reason);
       number++) {
    struct stored_test test;
    struct seed seed = {.kind = SEED_NAMED};
    is_read = stored_test_read(stored, number, &test, error);
    VECTOR_EACH (input, test.ktest.inputs)
      VECTOR_PUSH(seed.inputs.values,
                  (struct given_input){input->bytes.at, input->bytes.count, input->name});
    struct state *state = seeded_state(run, &seed);
    path_freeze(run->solver, &state->path);
    if (is_read)
      run_trial(run, state, LEAST_TRIAL);
    run->recorder.totals.counters.tests_rerun += is_read;
    exec_release(run->exec, state);
    VECTOR_FREE(seed.inputs.values);
    stored_test_free(&test);
    collect_if_due(run);
  }
  return is_read;
}

static uint64_t likeness(enum finding_kind kind, const struct place *place, const char *source,
                         const struct cause_record *cause) {
  uint64_t digest = digest_add_text((uint64_t)place->column << 8 | kind, place->function);
  return digest_add_text(digest_add_text(digest, source), cause->key ? cause->fingerprint : "") | 1;
}

// The function may have been inlined anywhere.
static void mark_function(const struct program *program, const char *name, bool *changed) {
  VECTOR_EACH (function, program->functions)
    for (uint32_t i = function->entry; i < function->end && !function->in_runtime; i++)
      for (uint32_t at = program->code_locations.at[i]; at;
           at = program->locations.at[at].inlined_at)
        changed[function - program->functions.at] |=
            strcmp(program->locations.at[at].function, name) == 0;
}

// False if no instruction is on such a line, or if the finding may be met long after its line.
static bool mark_line(const struct program *program, const struct stored_finding *finding,
                      bool *suspect) {
  enum finding_kind kind = finding->record.kind;
  if (!*finding->source || finding_kind_goes_on(kind) || kind == FINDING_HANG)
    return false;
  bool *is_on_line = xcalloc(program->locations.count, sizeof *is_on_line), any = false;
  for (uint32_t at = 1; at < program->locations.count; at++)
    if (strcmp(program->locations.at[at].function, finding->record.place.function) == 0) {
      struct place place = place_of(program, at);
      char *source = source_line(&place);
      is_on_line[at] = source && strcmp(source, finding->source) == 0;
      free(source);
    }
  for (uint32_t i = 1; i < program->code.count; i++)
    for (uint32_t at = program->code_locations.at[i]; at; at = program->locations.at[at].inlined_at)
      if (is_on_line[at])
        any = suspect[i] = true;
  free(is_on_line);
  return any;
}

static void count_found(struct map *found, const struct listed_finding *finding) {
  char *source = source_line(&finding->place);
  ++*map_slot(found, likeness(finding->kind, &finding->place, source, &finding->cause));
  free(source);
}

static void mark_if_missing(const struct program *program, struct map *found,
                            const struct stored_finding *finding, bool *changed, bool *suspect) {
  const struct finding_record *record = &finding->record;
  uint64_t *count =
      map_slot(found, likeness(record->kind, &record->place, finding->source, &record->cause));
  if (*count) {
    --*count;
    return;
  }
  if (mark_line(program, finding, suspect))
    return;
  if (!*record->place.function)
    changed[program->start] = true;
  mark_function(program, record->place.function, changed);
}

static void mark_missing_findings(const struct run *run, const struct stored_run *stored,
                                  bool *changed, bool *suspect) {
  struct map found = {0};
  VECTOR_EACH (finding, run->ledger.findings)
    count_found(&found, finding);
  VECTOR_EACH (folded, run->ledger.folded)
    count_found(&found, folded);
  VECTOR_EACH (finding, stored->findings)
    mark_if_missing(run->program, &found, finding, changed, suspect);
  VECTOR_EACH (folded, stored->folded)
    mark_if_missing(run->program, &found, &folded->finding, changed, suspect);
  map_free(&found);
}

static void head_for_changes(struct run *run, const bool *changed) {
  const struct program *program = run->program;
  bool *goals = xcalloc(program->code.count, sizeof *goals), any = false;
  VECTOR_EACH (function, program->functions)
    if (changed[function - program->functions.at] && function->entry && !function->in_runtime)
      any = goals[function->entry] = true;
  if (any && !run->options->searchers && !run->options->target && !run->options->seeds.count)
    run_head_for(run, goals);
  else
    free(goals);
}

static bool compare_programs(struct run *run, const struct stored_run *stored, struct wire digests,
                             struct error *error) {
  uint64_t context = wire_get(&digests);
  bool *changed = program_changes(run->options->digests, &digests);
  byte_vector finished = {0};
  head_for_changes(run, changed);
  // A test for every path needs every path.
  bool skips = !stored_run_is_outdated(stored) && context && context == reuse_context(run) &&
               !digests.failed && run->options->tests != TESTS_ALL;
  bool is_read = !skips || stored_run_kept(stored, KEPT_FINISHED, &finished, error);
  // A run that is still going may have finished subtrees whose findings have not been read.
  skips = skips && is_read && checkpoint_is_listed(stored);
  is_read = is_read && (!skips || rerun_tests(run, stored, error));
  if (skips && is_read && reuse_learn(run->exec, wire_of(&finished))) {
    bool *suspect = xcalloc(run->program->code.count, sizeof *suspect);
    mark_missing_findings(run, stored, changed, suspect);
    reuse_skip_finished(run->exec, changed, suspect, run->options->digests->is_address_taken);
    // What is skipped rests on the same fixed values as it did then.
#define X(group, name, meaning) \
  run->recorder.totals.counters.name += stored->result.totals.counters.name > 0;
    FIXED_VALUES(X)
#undef X
  }
  VECTOR_FREE(finished);
  free(changed);
  return is_read;
}

bool run_reuse(struct run *run, const struct stored_run *stored, struct error *error) {
  byte_vector bytes = {0};
  bool is_read = stored_run_kept(stored, KEPT_ANSWERS, &bytes, error) &&
                 (solver_learn(run->solver, wire_of(&bytes)) ||
                  fail(error, "the answers that %s has kept are damaged", stored->path));
  if (is_read)
    run_writer_keep(run->ledger.writer, KEPT_ANSWERS, &bytes, false);
  is_read = is_read && stored_run_kept(stored, KEPT_DIGESTS, &bytes, error) &&
            compare_programs(run, stored, wire_of(&bytes), error);
  VECTOR_FREE(bytes);
  return is_read;
}
