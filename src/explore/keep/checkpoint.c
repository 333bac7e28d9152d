// Writes checkpoints. The journal is written first, and the database's commit then makes it count.
#include "base/system/clock.h"
#include "explore/run.h"
#include "features/reuse.h"
#include "solver/memo.h"

#include <math.h>

enum { CHECKPOINT_VERSION = 1, MOST_OUTBOX_BYTES = 1 << 18 };

// A young run is saved often, and an older one less: a state that ends between two is never
// written.
static const double LEAST_PERIOD = 0.05, MOST_PERIOD = 5, PERIOD_PER_AGE = 0.25,
                    PERIOD_PER_COST = 20;

void checkpoint_put(const struct checkpoint *checkpoint, byte_vector *out) {
  wire_put(out, CHECKPOINT_VERSION);
  wire_put(out, checkpoint->has_started);
  wire_put(out, checkpoint->tests);
  wire_put(out, checkpoint->findings);
  wire_put_seconds(out, checkpoint->seconds);
}

struct checkpoint checkpoint_get(struct wire *wire) {
  if (wire_get(wire) != CHECKPOINT_VERSION)
    wire_fail(wire);
  struct checkpoint checkpoint = {.has_started = wire_get(wire)};
  checkpoint.tests = (uint32_t)wire_get_below(wire, UINT32_MAX);
  checkpoint.findings = (uint32_t)wire_get_below(wire, UINT32_MAX);
  checkpoint.seconds = wire_get_seconds(wire);
  return checkpoint;
}

bool checkpoint_is_due(const struct run *run, double now) {
  const struct keeping *keeping = &run->keeping;
  return run->options->setup && (now >= keeping->due || keeping->shelved ||
                                 keeping->findings != run->ledger.findings.count ||
                                 run->ledger.outbox.count > MOST_OUTBOX_BYTES);
}

void checkpoint_schedule(struct run *run, double begun) {
  struct keeping *keeping = &run->keeping;
  double now = clock_seconds();
  double period = fmax(PERIOD_PER_AGE * (now - keeping->started), PERIOD_PER_COST * (now - begun));
  keeping->due = now + fmin(fmax(period, LEAST_PERIOD), MOST_PERIOD);
  keeping->findings = run->ledger.findings.count;
  keeping->shelved = 0;
}

static void write_journal(struct run *run) {
  struct keeping *keeping = &run->keeping;
  if (keeping->has_started)
    keep_states(run);
  if (keeping->journal.bytes.count && !keeping->journal_number)
    keeping->journal_number = frontier_new_journal(&keeping->frontier);
  if (keeping->journal.bytes.count)
    run->ledger.failed = !frontier_append(&keeping->frontier, keeping->journal_number,
                                          wire_of(&keeping->journal.bytes), &run->ledger.error);
  keeping->journal.start += keeping->journal.bytes.count;
  VECTOR_FREE(keeping->journal.bytes);
}

static void keep_news(struct run *run, enum kept kept, byte_vector *news) {
  run_writer_keep(run->ledger.writer, kept, news, false);
  news->count = 0;
}

void checkpoint_write(struct run *run, bool is_last) {
  struct ledger *ledger = &run->ledger;
  struct keeping *keeping = &run->keeping;
  double begun = clock_seconds();
  if (run->options->keeps_no_checkpoint) {
    keeping->is_spent = is_last;
    checkpoint_schedule(run, begun);
    return;
  }
  bool is_done = is_last && keeping->has_started && !run_has_work(run) &&
                 !keeping->frontier.shelf.count && !keeping->shelved && !keeping->elsewhere;
  if (!is_done && !ledger->failed)
    write_journal(run);
  if (ledger->failed)
    return;
  byte_vector bytes = {0};
  struct told nothing = {0};
  checkpoint_put(&(struct checkpoint){keeping->has_started, ledger->tests,
                                      (uint32_t)ledger->findings.count,
                                      run->earlier_seconds + begun - run->options->started},
                 &bytes);
  standing_put(run, &nothing, &bytes);
  wire_put_raw(&bytes, ledger->outbox.at, ledger->outbox.count);
  run_writer_keep(ledger->writer, KEPT_STANDING, &bytes, true);
  bytes.count = 0;
  if (!is_done)
    frontier_put(&keeping->frontier, &bytes);
  run_writer_keep(ledger->writer, KEPT_JOURNALS, &bytes, true);
  if (is_done && !run->recorder.losses.count && !run->options->setup->shard &&
      run->recorder.totals.paths)
    reuse_put_root(reuse_finished(run->exec), run->recorder.totals.paths);
  if (ledger->outbox.count) // a subtree with a finding that is held must not be skipped
    reuse_finished(run->exec)->count = 0;
  keep_news(run, KEPT_ANSWERS, solver_news(run->solver));
  keep_news(run, KEPT_FINISHED, reuse_finished(run->exec));
  if (run->fuzzing.news.count)
    keep_news(run, KEPT_CORPUS, &run->fuzzing.news);
  bytes.count = 0;
  if (is_last) {
    exec_put_profile(run->exec, &bytes);
    run_writer_keep(ledger->writer, KEPT_PROFILE, &bytes, true);
  }
  // The commit may be put off, so the journals stay until the run's last commit.
  keeping->is_spent = is_done;
  if (!is_last)
    run_writer_flush_if_due(ledger->writer);
  ledger->failed = !run_writer_check(ledger->writer, &ledger->error);
  told_free(&nothing);
  VECTOR_FREE(bytes);
  checkpoint_schedule(run, begun);
}

void run_tidy(struct run *run) {
  if (run->keeping.is_spent)
    frontier_remove(&run->keeping.frontier);
}

void keeping_free(struct keeping *keeping) {
  VECTOR_FREE(keeping->journal.bytes);
  VECTOR_FREE(keeping->inbox);
  frontier_free(&keeping->frontier);
}
