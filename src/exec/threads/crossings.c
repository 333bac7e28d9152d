// Crossings and epochs: the copies of states from which other schedules start.
//
// A flip needs the crossing's state, so it cannot reach one in another process. So the journal has,
// for each crossing, an item that takes all its remaining threads. That is run only if the states
// below it have left this process, or the process has stopped.
#include "exec/threads/insides.h"

static void close_entry(struct exec *exec, struct crossing *crossing) {
  if (crossing->entry)
    VECTOR_PUSH(exec->thread_search.closed, crossing->entry);
  crossing->entry = 0;
}

static struct state *copy_of(struct exec *exec, const struct state *state) {
  struct state *copy = exec_copy(exec, state);
  tree_retain(copy->lineage = state->lineage);
  return copy;
}

static struct state *state_at(struct exec *exec, const struct crossing *crossing) {
  struct state *copy = copy_of(exec, crossing->state);
  if (copy->threads)
    members_restore(exec->pool, copy, &crossing->members);
  return copy;
}

struct crossing *crossing_new(struct exec *exec, struct epoch *epoch) {
  struct crossing *crossing = pool_take(exec->pool, sizeof *crossing);
  current_call_path(exec); // which searchers read
  *crossing = (struct crossing){.references = 1,
                                .after = exec->thread_search.crossings,
                                .state = copy_of(exec, exec->state),
                                .epoch = epoch};
  crossing->state->site = exec_index(exec, exec->at);
  crossing->state->reduced.is_apart = false;
  if (crossing->state->threads)
    crossing->members = members_store(exec->pool, crossing->state,
                                      crossing->after ? &crossing->after->members : NULL);
  if (crossing->after)
    crossing->after->before = crossing;
  return exec->thread_search.crossings = crossing;
}

void crossing_release(struct exec *exec, struct crossing *crossing) {
  if (!crossing || --crossing->references)
    return;
  *(crossing->before ? &crossing->before->after : &exec->thread_search.crossings) = crossing->after;
  if (crossing->after)
    crossing->after->before = crossing->before;
  close_entry(exec, crossing);
  members_release(exec->pool, crossing->members);
  exec_release(exec, crossing->state);
  pool_give(exec->pool, crossing, sizeof *crossing);
}

// The choice, after the threads that sleep for it.
static struct lineage *script_for(struct exec *exec, const struct crossing *crossing,
                                  uint32_t choice) {
  struct lineage *script = lineage_new(exec, NULL, STEP_CHOICE, choice);
  thread_set asleep = (crossing->taken & ~crossing->ending) |
                      (crossing->asleep & ~crossing->state->threads->asleep);
  for (; asleep; asleep &= asleep - 1)
    script = lineage_new(exec, script, STEP_CHOICE, CHOICE_ASLEEP + first_thread(asleep));
  return script;
}

static thread_set untried(const struct crossing *crossing) {
  return crossing->enabled & ~(crossing->taken | crossing->asleep | crossing->refused);
}

static bool is_over_bound(const struct exec *exec, const struct crossing *crossing,
                          uint32_t thread) {
  return exec->options.bounds_preemptions && crossing->undisturbed &&
         crossing->undisturbed != thread + 1 &&
         crossing->preemptions >= exec->options.max_preemptions;
}

void crossing_take(struct exec *exec, struct crossing *crossing, thread_set threads) {
  for (threads &= untried(crossing); threads; threads &= threads - 1) {
    close_entry(exec, crossing);
    if (is_over_bound(exec, crossing, first_thread(threads))) {
      crossing->refused |= threads & -threads;
      exec->hooks.loss(exec->hooks.context, LOSS_MAX_PREEMPTIONS, "", 0);
      continue;
    }
    struct state *fork = state_at(exec, crossing);
    fork->script = script_for(exec, crossing, first_thread(threads));
    tree_retain(fork->threads->resumed = crossing);
    crossing->taken |= threads & -threads;
    fork_adopt(exec, fork);
    exec->counters->flips++;
  }
}

static void save_crossing(struct exec *exec, struct crossing *crossing, struct journal *journal) {
  if (crossing->entry || !crossing->epoch || crossing->epoch->survivor || !untried(crossing))
    return;
  crossing->state->script = script_for(exec, crossing, CHOICE_REST);
  crossing->entry = exec_save(exec, crossing->state, 0, journal);
  lineage_release(exec, crossing->state->script);
  crossing->state->script = NULL;
}

void exec_save_schedules(struct exec *exec, struct journal *journal) {
  struct thread_search *search = &exec->thread_search;
  VECTOR_EACH (entry, search->closed)
    journal_add(journal, ENTRY_CLOSE, entry, 1, NULL);
  search->closed.count = 0;
  for (struct crossing *crossing = search->crossings; crossing; crossing = crossing->after)
    save_crossing(exec, crossing, journal);
}

static uint64_t shelve_crossing(struct exec *exec, struct crossing *crossing,
                                struct journal *journal) {
  if (!crossing)
    return 0;
  save_crossing(exec, crossing, journal);
  bool has_entry = crossing->entry;
  if (has_entry)
    journal_add(journal, ENTRY_SHELVE, &crossing->entry, 1, NULL);
  crossing->entry = 0;
  crossing->refused = crossing->enabled;
  return has_entry;
}

uint64_t exec_shelve_schedules(struct exec *exec, const struct state *state,
                               struct journal *journal) {
  if (!state->threads)
    return 0;
  uint64_t count = shelve_crossing(exec, state->threads->resumed, journal);
  for (const struct move *move = state->threads->moves; move; move = move->earlier)
    count += shelve_crossing(exec, move->crossing, journal);
  return count;
}

static void learn_racy(struct exec *exec, uint32_t key) {
  if ((*map_slot(&exec->thread_search.racy_known, key))++)
    return;
  VECTOR_PUSH(exec->thread_search.racy, key);
  places_watch(exec, key);
}

// The lineage holds the keys, and then a 0.
static void choose_racy(struct exec *exec, u32_vector *keys) {
  uint32_t key;
  if (exec->state->given) {
    given_schedule_open(exec->state, &(struct given_schedule){0}, keys);
  } else if (script_choice(exec->state, &key)) {
    while (script_choice(exec->state, &key) && lineage_take(exec, STEP_CHOICE, 0))
      VECTOR_PUSH(*keys, key);
    if (exec->state->script)
      exec->request = REQUEST_SCRIPT;
  } else {
    VECTOR_EACH (known, exec->thread_search.racy)
      VECTOR_PUSH(*keys, lineage_take(exec, STEP_CHOICE, *known));
    lineage_take(exec, STEP_CHOICE, 0);
  }
}

struct epoch *epoch_new(struct exec *exec) {
  struct epoch *epoch = xcalloc(1, sizeof *epoch);
  epoch->references = 1;
  if (!follows_one_schedule(exec->state))
    epoch->root = crossing_new(exec, NULL);
  choose_racy(exec, &epoch->keys);
  VECTOR_EACH (key, epoch->keys) {
    map_put(&epoch->racy, *key, true);
    learn_racy(exec, *key);
  }
  return epoch;
}

void epoch_release(struct exec *exec, struct epoch *epoch) {
  if (--epoch->references)
    return;
  crossing_release(exec, epoch->root);
  map_free(&epoch->racy);
  VECTOR_FREE(epoch->keys);
  free(epoch);
}

// The new epoch takes the places that are known when it starts. The present state goes on, to its
// findings and to more races.
void epoch_widen(struct exec *exec, uint32_t site, uint32_t other_site) {
  struct epoch *epoch = exec->state->threads->epoch;
  learn_racy(exec, racy_key(exec, site));
  learn_racy(exec, racy_key(exec, other_site));
  if (epoch->survivor || !epoch->root || follows_one_schedule(exec->state))
    return;
  epoch->survivor = exec->state;
  const struct state *root = epoch->root->state;
  uint64_t name = hash_u64(lineage_digest(exec, root->lineage) + (uintptr_t)root->seed);
  if (!(*map_slot(&exec->thread_search.restarts,
                  hash_u64(name + exec->thread_search.racy.count) | 1))++)
    fork_adopt(exec, state_at(exec, epoch->root));
}
