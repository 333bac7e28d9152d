// Goes on from stored runs: resumes one, deals its states out as shards, and gathers those again.
//
// An outdated run gives only its tests and findings. Its search starts again from the root, which
// in a split is the first shard's work.
#include "explore/run.h"
#include "solver/memo.h"

static bool refuse(const struct stored_run *stored, struct error *error) {
  return fail(error, "the checkpoint of %s is damaged, or is from a newer Tine", stored->path);
}

// A run that has no checkpoint has done nothing yet.
static bool read_checkpoint(const struct stored_run *stored, byte_vector *bytes, struct wire *rest,
                            struct checkpoint *checkpoint, struct error *error) {
  if (!stored_run_kept(stored, KEPT_STANDING, bytes, error))
    return false;
  *rest = wire_of(bytes);
  *checkpoint = bytes->count ? checkpoint_get(rest) : (struct checkpoint){0};
  if (stored_run_is_outdated(stored)) {
    checkpoint->has_started = stored->setup.shard > 1;
    bytes->count = 0;
  }
  return (!rest->failed && checkpoint->tests <= stored->test_count &&
          checkpoint->findings <= stored->findings.count) ||
         refuse(stored, error);
}

static bool read_head(const struct stored_run *stored, struct checkpoint *checkpoint,
                      struct error *error) {
  byte_vector bytes = {0};
  struct wire rest;
  bool is_read = read_checkpoint(stored, &bytes, &rest, checkpoint, error);
  VECTOR_FREE(bytes);
  return is_read;
}

bool checkpoint_is_listed(const struct stored_run *stored) {
  return read_head(stored, &(struct checkpoint){0}, &(struct error){""});
}

static bool load_frontier(const struct stored_run *stored, struct frontier *frontier,
                          struct error *error) {
  byte_vector lengths = {0};
  bool is_loaded =
      stored_run_is_outdated(stored) || (stored_run_kept(stored, KEPT_JOURNALS, &lengths, error) &&
                                         frontier_load(frontier, wire_of(&lengths), error));
  VECTOR_FREE(lengths);
  return is_loaded;
}

// The journals are read too, so that a run that cannot go on is refused before its folder changes.
bool checkpoint_counts(const struct stored_run *stored, uint32_t *tests, uint32_t *findings,
                       struct error *error) {
  struct checkpoint checkpoint = {0};
  struct frontier frontier;
  frontier_init(&frontier, stored->path);
  bool is_read = read_head(stored, &checkpoint, error) && load_frontier(stored, &frontier, error);
  frontier_free(&frontier);
  *tests = checkpoint.tests;
  *findings = checkpoint.findings;
  return is_read;
}

static bool copy_tests(struct run *run, const struct stored_run *stored, uint32_t count,
                       u32_vector *numbers, struct error *error) {
  bool is_copied = true;
  for (uint32_t number = 1; number <= count && is_copied; number++) {
    struct stored_test test;
    is_copied = stored_test_read(stored, number, &test, error);
    struct finding_record finding = test.record.finding
                                        ? stored->findings.at[test.record.finding - 1].record
                                        : (struct finding_record){0};
    finding.message = finding.test == number ? finding.message : NULL;
    if (test.record.finding)
      finding.note_count = stored->findings.at[test.record.finding - 1].own_notes;
    if (is_copied)
      ledger_adopt_test(&run->ledger, &test.record, test.record.finding ? &finding : NULL);
    VECTOR_PUSH(*numbers, run->ledger.tests);
    stored_test_free(&test);
  }
  VECTOR_EACH (folded, stored->folded)
    ledger_adopt_folded(&run->ledger, &folded->finding.record,
                        &stored->findings.at[folded->under - 1].record);
  return is_copied;
}

// Adds the run's results to this one's. Unless it is this one's own folder, its tests are copied.
static bool add_results(struct run *run, const struct stored_run *stored, bool is_own,
                        struct checkpoint *checkpoint, struct error *error) {
  byte_vector bytes = {0};
  u32_vector numbers = {0};
  struct wire rest = {0};
  bool is_added = read_checkpoint(stored, &bytes, &rest, checkpoint, error) &&
                  (is_own || copy_tests(run, stored, checkpoint->tests, &numbers, error));
  if (is_added && is_own) {
    run->ledger.tests = checkpoint->tests;
    for (uint32_t i = 0; i < checkpoint->findings; i++)
      ledger_list(&run->ledger, stored->result.findings[i]);
    VECTOR_EACH (folded, stored->folded)
      if (folded->under <= checkpoint->findings)
        ledger_list_folded(&run->ledger, &folded->finding.record, folded->under);
  }
  if (is_added && bytes.count) {
    run->earlier_seconds += checkpoint->seconds;
    run->ledger.adopted = stored;
    standing_add(run, &rest, is_own ? NULL : &numbers);
    // The rest is the findings that were held.
    is_added = (outbox_adopt(&run->ledger, rest, &numbers) || refuse(stored, error)) &&
               stored_run_kept(stored, KEPT_PROFILE, &bytes, error);
    run->ledger.adopted = NULL;
    rest = wire_of(&bytes);
    if (is_added && bytes.count && !run->options->no_profile)
      exec_add_profile(run->exec, &rest);
  }
  for (enum kept kept = KEPT_ANSWERS;
       kept <= KEPT_CORPUS && is_added && !is_own && !stored_run_is_outdated(stored); kept++)
    if ((is_added = stored_run_kept(stored, kept, &bytes, error)))
      run_writer_keep(run->ledger.writer, kept, &bytes, false);
  VECTOR_FREE(bytes);
  VECTOR_FREE(numbers);
  return is_added;
}

bool run_resume(struct run *run, const struct stored_run *stored, struct error *error) {
  struct checkpoint checkpoint;
  byte_vector answers = {0};
  bool is_resumed = add_results(run, stored, true, &checkpoint, error) &&
                    load_frontier(stored, &run->keeping.frontier, error) &&
                    stored_run_kept(stored, KEPT_ANSWERS, &answers, error) &&
                    (solver_learn(run->solver, wire_of(&answers)) || refuse(stored, error)) &&
                    stored_run_kept(stored, KEPT_CORPUS, &answers, error) &&
                    (fuzzing_import(&run->fuzzing, wire_of(&answers)) || refuse(stored, error));
  VECTOR_FREE(answers);
  if (!is_resumed)
    return false;
  run->keeping.has_started = checkpoint.has_started;
  const struct counters *counters = &run->recorder.totals.counters;
  run->earlier_instructions = counters->instructions + counters->fuzzer_instructions;
  fuzzing_start(run);
  run->forks_made = counters->forks;
  target_is_reached(run);
  return true;
}

// Every `shards`-th waiting state, from the `shard`-th on.
static bool deal(const struct frontier *from, uint32_t shard, uint32_t shards, struct frontier *to,
                 struct error *error) {
  ticket_vector tickets = {0};
  byte_vector items = {0};
  for (size_t i = shard - 1; i < from->shelf.count; i += shards)
    VECTOR_PUSH(tickets, from->shelf.at[i]);
  bool is_dealt = frontier_put_items(from, tickets.at, tickets.count, &items, error) &&
                  frontier_import(to, wire_of(&items), error);
  VECTOR_FREE(tickets);
  VECTOR_FREE(items);
  return is_dealt;
}

static bool deal_stored(const struct stored_run *stored, uint32_t shard, uint32_t shards,
                        struct frontier *to, struct error *error) {
  struct frontier from;
  frontier_init(&from, stored->path);
  bool is_dealt = load_frontier(stored, &from, error) && deal(&from, shard, shards, to, error);
  frontier_free(&from);
  return is_dealt;
}

bool shard_write(const struct stored_run *split, struct run_writer *writer, uint32_t shard,
                 struct error *error) {
  struct frontier frontier;
  byte_vector bytes = {0};
  frontier_init(&frontier, run_writer_path(writer));
  bool is_written = deal_stored(split, shard, split->setup.shards, &frontier, error);
  if (!is_written) { // with a checkpoint and no states, the shard would pass for finished
    frontier_free(&frontier);
    return false;
  }
  frontier_put(&frontier, &bytes);
  run_writer_keep(writer, KEPT_JOURNALS, &bytes, true);
  bytes.count = 0;
  checkpoint_put(&(struct checkpoint){.has_started = true}, &bytes);
  standing_put_empty(&bytes);
  run_writer_keep(writer, KEPT_STANDING, &bytes, true);
  run_writer_flush(writer);
  frontier_free(&frontier);
  VECTOR_FREE(bytes);
  return run_writer_check(writer, error);
}

// A shard that was never given its states counts as missing.
static bool gather_shard(struct run *run, const struct stored_run *split, uint32_t number,
                         const struct stored_run *shard, struct error *error) {
  struct checkpoint checkpoint = {0};
  struct frontier *frontier = &run->keeping.frontier;
  if (shard && !add_results(run, shard, false, &checkpoint, error))
    return false;
  if (number == 1 && stored_run_is_outdated(split))
    run->keeping.has_started = checkpoint.has_started;
  return shard && checkpoint.has_started
             ? deal_stored(shard, 1, 1, frontier, error)
             : deal_stored(split, number, split->setup.shards, frontier, error);
}

bool run_gather(struct run *run, const struct stored_run *split, struct stored_run *const *shards,
                struct error *error) {
  struct checkpoint checkpoint = {0};
  bool is_gathered = add_results(run, split, false, &checkpoint, error);
  run->keeping.has_started = checkpoint.has_started;
  for (uint32_t i = 0; i < split->setup.shards && is_gathered; i++)
    is_gathered = gather_shard(run, split, i + 1, shards[i], error);
  target_is_reached(run);
  run->only_gathers = true;
  return is_gathered;
}
