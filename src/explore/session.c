// One session of a run, in the process that owns its folder: progress, checkpoints and the result.
#include "base/system/clock.h"
#include "explore/run.h"
#include "explore/test_runner.h"
#include "explore/workers/worker_pool.h"
#include "ir/growth.h"

enum { INBOX_ITEMS = 64 };

static const double PROGRESS_PERIOD = 0.1, WORK_PERIOD = 0.01;
static const double HISTORY_GROWTH = 1.02; // from one time at which progress is kept to the next

// Not counting the items of an inbox.
static size_t work_left(const struct run *run) {
  const struct keeping *keeping = &run->keeping;
  size_t seeds =
      run->is_starter ? run->options->seeds.count - run->seeds_started : !keeping->has_started;
  return run_waiting(run) + seeds + keeping->frontier.shelf.count + keeping->shelved +
         keeping->elsewhere + (run->ledger.outbox.count != 0);
}

static void update_totals(struct run *run) {
  struct run_totals *totals = &run->recorder.totals;
  source_coverage_update(&run->recorder.source, run->program, exec_coverage(run->exec), totals);
  totals->tests = run->ledger.tests;
  totals->findings = run->ledger.findings.count;
  totals->seconds = run->earlier_seconds + clock_seconds() - run->options->started;
  totals->waiting_states = work_left(run);
  totals->memory_bytes = memory_measure(&run->memory) + run->workers_bytes;
}

// Totals and checkpoints speak of the whole program, so it is needed before the first of either.
static void survey(struct run *run) {
  const struct explore_options *options = run->options;
  const struct explore_observer *observer = run->ledger.observer;
  if (run->is_surveyed)
    return;
  run->is_surveyed = true;
  if (observer->survey)
    observer->survey(observer->context);
  if (!options->setup || options->keeps_no_checkpoint)
    return;
  byte_vector digests = {0};
  wire_put(&digests, reuse_context(run));
  program_digests_put(options->digests, &digests);
  run_writer_keep(run->ledger.writer, KEPT_DIGESTS, &digests, true);
  VECTOR_FREE(digests);
}

void run_publish_progress(struct run *run) {
  struct ledger *ledger = &run->ledger;
  double now = clock_seconds();
  // States on the shelf come back only through a checkpoint, so they cannot wait.
  if (!run->is_surveyed && program_grows(run->program) && now < run->keeping.due &&
      !run->keeping.shelved)
    return;
  survey(run);
  if (checkpoint_is_due(run, now))
    checkpoint_write(run, false);
  if (now < run->progress_due)
    return;
  run->progress_due = now + PROGRESS_PERIOD;
  update_totals(run);
  if (run->recorder.totals.seconds >= run->history_due) {
    run_writer_add_progress(ledger->writer, &run->recorder.totals);
    run->history_due = HISTORY_GROWTH * run->recorder.totals.seconds;
  }
  profile_write_if_due(&run->profile);
  run_writer_flush_if_due(ledger->writer);
  ledger->observer->progress(ledger->observer->context, &run->recorder.totals);
}

static void fill_inbox(struct run *run) {
  struct keeping *keeping = &run->keeping;
  if (!inbox_is_empty(keeping) || run->options->split_queue ||
      (run_waiting(run) && !run->memory_is_ample))
    return;
  keeping->inbox.count = keeping->inbox_read = 0;
  keep_hand_out(run, INBOX_ITEMS, &keeping->inbox, NULL);
}

static void return_inbox(struct keeping *keeping) {
  struct wire rest = wire_of(&keeping->inbox);
  for (rest.at += keeping->inbox_read; wire_left(&rest); wire_get_bytes(&rest)) {
    uint32_t journal = (uint32_t)wire_get(&rest);
    VECTOR_PUSH(keeping->frontier.shelf, (struct ticket){journal, wire_get(&rest)});
  }
  keeping->inbox_read = keeping->inbox.count;
}

static enum loss_reason work_alone(struct run *run) {
  enum loss_reason reason;
  if (run_needs_start(run))
    run_start(run);
  while (!run_must_stop(run, &reason)) {
    fill_inbox(run);
    if (!run_has_work(run))
      break;
    run_work(run, clock_seconds() + WORK_PERIOD);
    run_publish_progress(run);
  }
  solver_stop_processes(run->solver);
  if (run->keeping.inbox.count)
    return_inbox(&run->keeping);
  return reason;
}

static void begin(struct run *run) {
  run->keeping.started = clock_seconds();
  run->progress_due = run->keeping.started + PROGRESS_PERIOD;
  size_t findings = run->keeping.findings;
  checkpoint_schedule(run, run->keeping.started);
  run->keeping.findings = findings;
}

const struct run_result *run_explore(struct run *run, struct worker_pool *worker_pool,
                                     struct error *error) {
  struct recorder *recorder = &run->recorder;
  const struct run_setup *setup = run->options->setup;
  begin(run);
  enum loss_reason reason = worker_pool ? workers_coordinate(run, worker_pool) : work_alone(run);
  const struct explore_observer *observer = run->ledger.observer;
  if (observer->late_findings) {
    byte_vector findings = observer->late_findings(observer->context);
    run_adopt_findings(run, &findings, false);
    VECTOR_FREE(findings);
  }
  // No search is left to disturb, and this saves making a copy.
  if (!run->program->whole && !program_has_outline(run->program))
    program_complete(run->program, NULL);
  survey(run);
  fuzzing_conclude(run);
  size_t left = work_left(run);
  // The checkpoint leaves out the loss that a later session can make good. If the observer says why
  // each path was given up, it leaves out their tests too.
  bool keeps_unfinished = setup && !observer->lost;
  if (keeps_unfinished)
    run_abandon(run);
  if (setup)
    checkpoint_write(run, true);
  if (left)
    record_loss(recorder, reason, "", 0, left);
  if (!keeps_unfinished)
    run_abandon(run);
  induction_conclude(run);
  if (setup && setup->shard)
    record_loss(recorder, LOSS_SHARDS, "this is one shard; 'tine merge' joins them", 0, 1);
  profile_write(&run->profile);
  if (worker_pool || run->only_gathers)
    exec_fork_tree(run->exec)->at[0].counts =
        (struct tree_counts){.paths = recorder->totals.paths,
                             .waiting = left,
                             .tests = run->ledger.tests,
                             .findings = run->ledger.findings.count};
  fork_tree_write(&run->profile);
  update_totals(run);
  run_writer_add_progress(run->ledger.writer, &recorder->totals);
  recorder->totals.memory_bytes = memory_peak(&run->memory) + run->workers_peak;
  run->result = record_result(recorder, run->options->started - run->earlier_seconds);
  run->result.findings = run->ledger.findings.at;
  run->result.finding_count = run->ledger.findings.count;
  *error = run->ledger.error;
  return run->ledger.failed ? NULL : &run->result;
}
