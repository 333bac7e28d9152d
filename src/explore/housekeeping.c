// Keeps a long run's memory in bounds, between turns.
#include "explore/run.h"

#include <malloc.h>

// Beside a fuzzer, more waiting states than this would only be a burden, and go to the disk.
// Fewer stay of a pile, which the search will hardly get to.
enum { MOST_BYTES_BESIDE_FUZZER = 256 << 20, MOST_PILED_BYTES = 64 << 20 };
enum { LEAST_TERMS_BETWEEN = 1 << 17, STATE_BYTES_PER_TERM = 256 };

static bool must_stop(const struct run *run) { return atomic_load(run->options->solver.stop); }

static void collect(struct run *run) {
  struct terms *terms = run->program->terms;
  struct map seen = {0};
  program_mark_terms(run->program);
  exec_mark_own(run->exec, &seen);
  if (run->pristine)
    exec_mark(run->exec, &seen, run->pristine);
  VECTOR_EACH (state, run->search.context.states)
    if (!must_stop(run)) // marking millions of states takes seconds
      exec_mark(run->exec, &seen, *state);
  for (size_t i = 0; i < backlog_count(&run->backlog) && !must_stop(run); i++)
    exec_mark(run->exec, &seen, backlog_at(&run->backlog, i));
  map_free(&seen);
  if (must_stop(run))
    return;
  solver_purge(run->solver);
  terms_sweep(terms);
  run->recorder.totals.counters.collections++;
}

void collect_if_due(struct run *run) {
  struct terms *terms = run->program->terms;
  if (terms_count(terms) < max_u64(run->collect_at, LEAST_TERMS_BETWEEN))
    return;
  collect(run);
  // Marking visits every state, so the more there is of them, the longer until the next time.
  run->collect_at =
      2 * terms_count(terms) + LEAST_TERMS_BETWEEN + run->pool.bytes / STATE_BYTES_PER_TERM;
}

// A state that is all that is left would only come back, and fill the memory again.
static void let_go(struct run *run, struct state *state, bool is_alone) {
  if (run->options->setup && run->keeping.has_started && !is_alone) {
    keep_shelve(run, state);
    return;
  }
  bool is_first = true;
  VECTOR_EACH (loss, run->recorder.losses)
    is_first &= loss->reason != LOSS_MAX_MEMORY;
  if (is_first)
    ledger_say(&run->ledger, NULL, "memory is near its limit, so states are being dropped");
  record_loss(&run->recorder, LOSS_MAX_MEMORY, "", 0, 1);
  record_abandoned(&run->recorder, state);
  keep_close(run, state);
  exec_release(run->exec, state);
}

// Sheds a third of the states, at random, sparing if it can those that covered new code.
static void shed(struct run *run) {
  struct search_context *context = &run->search.context;
  bool is_alone = run_waiting(run) == 1;
  for (size_t wanted = (backlog_count(&run->backlog) + 1) / 2; wanted--;)
    let_go(run, backlog_take_last(&run->backlog), is_alone);
  for (size_t wanted = (context->states.count + 1 + is_alone) / 3; wanted-- && !must_stop(run);) {
    struct state *state;
    unsigned tries = 0;
    do
      state = context->states.at[random_below(&context->random, context->states.count)];
    while (state->coverage.is_new && ++tries < 4);
    search_remove(&run->search, state);
    let_go(run, state, is_alone);
  }
}

static uint64_t relieve(struct run *run) {
  solver_shrink(run->solver);
  exec_shrink(run->exec);
  collect(run);
  pool_drain(&run->pool);
  malloc_trim(0);
  return memory_measure(&run->memory);
}

static uint64_t live_bytes(const struct run *run) {
  return run->pool.bytes + terms_count(run->program->terms) * sizeof(struct term_node);
}

void shelve_beside_fuzzer(struct run *run, bool is_piling) {
  uint64_t most = is_piling ? MOST_PILED_BYTES : MOST_BYTES_BESIDE_FUZZER;
  if (!run->options->setup || !run->keeping.has_started || run_waiting(run) < 2 ||
      live_bytes(run) < max_u64(most, run->live_after_shelving / 4 * 5))
    return;
  shed(run);
  relieve(run);
  run->live_after_shelving = live_bytes(run);
  run->memory_is_ample = false;
}

// Freed memory may stay resident, so the process's size only shows when that has all been used
// again. Each time it does grow, less is allowed to be live from then on.
void hold_memory_limit(struct run *run) {
  uint64_t limit = run->memory.limit, resident = memory_measure(&run->memory),
           live = live_bytes(run);
  run->memory_is_ample = !limit || live < limit / 4;
  run->memory_is_ample &= !run->live_after_shelving || live < MOST_BYTES_BESIDE_FUZZER / 4;
  if (!limit || resident < limit / 10 * 8)
    return;
  if (resident > run->resident_seen + limit / 100 || resident >= limit)
    run->most_live = live / 10 * 9;
  else if (live < run->most_live)
    return;
  resident = relieve(run);
  if (resident >= limit / 10 * 7 && live_bytes(run) > run->most_live / 10 * 8 &&
      (run_waiting(run) > 1 || resident >= limit)) {
    shed(run);
    resident = relieve(run);
  }
  run->most_live = max_u64(run->most_live, live_bytes(run) + limit / 100);
  run->resident_seen = resident;
}
