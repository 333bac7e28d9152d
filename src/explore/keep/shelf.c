// Moves states between memory and the journal.
#include "explore/run.h"
#include "features/concolic/seeds.h"

enum {
  SPARED_SHARE = 4,
  MOST_SPARED = 4096,
  REBUILD_EFFORT = 1 << 20, // between rebuilds, while other states wait
};

// Counted from 1. Most runs have no seed or a few, and the states of one come together.
static uint32_t seed_number(struct run *run, const struct seed *seed) {
  const seed_vector *seeds = &run->options->seeds;
  uint32_t *recent = &run->keeping.recent_seed;
  for (size_t tried = 0; seed && tried < seeds->count; tried++, ++*recent)
    if (seeds->at[ *recent %= seeds->count] == seed)
      return *recent + 1;
  return 0;
}

static void keep_state(struct run *run, struct state *state) {
  if (!state->entry)
    state->entry = exec_save(run->exec, state, seed_number(run, seeding_of(run->exec, state)->seed),
                             &run->keeping.journal);
}

void keep_close(struct run *run, struct state *state) {
  if (state->entry)
    journal_add(&run->keeping.journal, ENTRY_CLOSE, &state->entry, 1, NULL);
  state->entry = 0;
}

void keep_states(struct run *run) {
  const state_vector *states = &run->search.context.states;
  for (size_t i = 0; i < states->count; i++) {
    if (i + 8 < states->count)
      __builtin_prefetch(&states->at[i + 8]->entry);
    keep_state(run, states->at[i]);
  }
  for (size_t i = 0; i < backlog_count(&run->backlog); i++)
    keep_state(run, backlog_at(&run->backlog, i));
  exec_checkpoint(run->exec, &run->keeping.journal);
}

void keep_shelve(struct run *run, struct state *state) {
  keep_state(run, state);
  journal_add(&run->keeping.journal, ENTRY_SHELVE, &state->entry, 1, NULL);
  run->keeping.shelved += 1 + exec_shelve(run->exec, state, &run->keeping.journal);
  run->recorder.totals.counters.shelved++;
  if (state->coverage.is_new)
    coverage_orphan(run->exec, state);
  exec_release(run->exec, state);
}

static int compare_depths(const void *left, const void *right) {
  const struct state *a = *(struct state *const *)left, *b = *(struct state *const *)right;
  return (a->depth > b->depth) - (a->depth < b->depth);
}

void keep_spare(struct run *run) {
  state_vector states = {0};
  VECTOR_EACH (state, run->search.context.states)
    if (*state != run->finishing && !(*state)->coverage.is_new && exec_may_move(run->exec, *state))
      VECTOR_PUSH(states, *state);
  size_t count = min_u64(min_u64((run_waiting(run) + SPARED_SHARE - 2) / SPARED_SHARE, MOST_SPARED),
                         states.count);
  if (count)
    qsort((void *)states.at, states.count, sizeof *states.at, compare_depths);
  for (size_t i = 0; i < count; i++) {
    search_remove(&run->search, states.at[i]);
    keep_shelve(run, states.at[i]);
  }
  VECTOR_FREE(states);
  // The backlog's are hard queries, which are the best work to share.
  for (size_t hard = backlog_count(&run->backlog) / 2; hard--;)
    keep_shelve(run, backlog_take_last(&run->backlog));
}

void keep_rebuild_if_due(struct run *run) {
  struct keeping *keeping = &run->keeping;
  uint64_t effort = counters_effort(&run->recorder.totals.counters);
  if (inbox_is_empty(keeping) || (run->search.context.states.count &&
                                  (effort < keeping->rebuild_due || !run->memory_is_ample)))
    return;
  keeping->rebuild_due = max_u64(keeping->rebuild_due, effort + REBUILD_EFFORT);
  struct wire rest = wire_of(&keeping->inbox);
  rest.at += keeping->inbox_read;
  byte_vector ticket = {(uint8_t *)rest.at, 0, 0};
  wire_get(&rest);
  wire_get(&rest);
  ticket.count = (size_t)(rest.at - ticket.at);
  uint32_t seed;
  struct state *state =
      exec_rebuild(run->exec, wire_get_bytes(&rest), &run->options->arguments, &seed);
  if (!state) {
    run->ledger.failed =
        !fail(&run->ledger.error, "a waiting state in the folder 'frontier' is damaged");
    return;
  }
  keeping->inbox_read = (size_t)(rest.at - keeping->inbox.at);
  journal_add(&keeping->journal, ENTRY_TAKE, NULL, 0, &ticket);
  state_give_seed(run->exec, state,
                  seed - 1 < run->options->seeds.count ? run->options->seeds.at[seed - 1] : NULL);
  run_add(run, state);
}

static bool hand_out_batch(struct run *run, size_t count, byte_vector *items,
                           ticket_vector *handed) {
  ticket_vector *shelf = &run->keeping.frontier.shelf;
  // At random, so that a run that will never finish still sees all parts of the program.
  for (size_t i = 1; i <= count; i++) {
    struct ticket *drawn =
        &shelf->at[random_below(&run->search.context.random, shelf->count - i + 1)];
    struct ticket ticket = *drawn;
    *drawn = shelf->at[shelf->count - i];
    shelf->at[shelf->count - i] = ticket;
    if (handed)
      VECTOR_PUSH(*handed, ticket);
  }
  shelf->count -= count;
  run->ledger.failed =
      run->ledger.failed || !frontier_put_items(&run->keeping.frontier, shelf->at + shelf->count,
                                                count, items, &run->ledger.error);
  return !run->ledger.failed;
}

// The run's limits are not looked at meanwhile, so it hands out fewer states where they are large.
bool keep_hand_out(struct run *run, size_t most, byte_vector *items, ticket_vector *handed) {
  enum { ENOUGH_BYTES = 4 << 20 };
  size_t left = min_u64(most, run->keeping.frontier.shelf.count), start = items->count;
  bool has_handed = left;
  for (size_t batch = 1; has_handed && left && items->count - start < ENOUGH_BYTES; batch *= 2) {
    batch = min_u64(batch, left);
    left -= batch;
    has_handed = hand_out_batch(run, batch, items, handed);
  }
  return has_handed;
}
