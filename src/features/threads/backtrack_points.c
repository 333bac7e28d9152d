// Backtrack points and epochs: the copies of states from which other schedules start.
//
// A flip needs the backtrack point's state, so it cannot reach one in another process. So the
// journal has, for each backtrack point, an item that takes all its remaining threads. That is run
// only if the states below it have left this process, or the process has stopped.
#include "exec/branch.h"
#include "features/threads/system/system.h"

static void close_entry(struct exec *exec, struct backtrack_point *backtrack_point) {
  if (backtrack_point->entry)
    VECTOR_PUSH(thread_search_of(exec)->closed, backtrack_point->entry);
  backtrack_point->entry = 0;
}

static struct state *copy_of(struct exec *exec, const struct state *state) {
  struct state *copy = exec_copy(exec, state);
  tree_retain(copy->lineage = state->lineage);
  return copy;
}

static struct state *state_at(struct exec *exec, const struct backtrack_point *backtrack_point) {
  struct state *copy = copy_of(exec, backtrack_point->state);
  if (threads_of(exec, copy))
    members_restore(exec->pool, threads_place(exec, copy), &backtrack_point->members);
  return copy;
}

struct backtrack_point *backtrack_point_new(struct exec *exec, struct epoch *epoch) {
  struct backtrack_point *backtrack_point = pool_take(exec->pool, sizeof *backtrack_point);
  current_call_path(exec); // which searchers read
  *backtrack_point = (struct backtrack_point){.references = 1,
                                              .after = thread_search_of(exec)->backtrack_points,
                                              .state = copy_of(exec, exec->state),
                                              .epoch = epoch};
  backtrack_point->state->site = exec_index(exec, exec->at);
  if (threads_of(exec, backtrack_point->state))
    backtrack_point->members =
        members_store(exec->pool, threads_place(exec, backtrack_point->state),
                      backtrack_point->after ? &backtrack_point->after->members : NULL);
  if (backtrack_point->after)
    backtrack_point->after->before = backtrack_point;
  return thread_search_of(exec)->backtrack_points = backtrack_point;
}

void backtrack_point_release(struct exec *exec, struct backtrack_point *backtrack_point) {
  if (!backtrack_point || --backtrack_point->references)
    return;
  *(backtrack_point->before ? &backtrack_point->before->after
                            : &thread_search_of(exec)->backtrack_points) = backtrack_point->after;
  if (backtrack_point->after)
    backtrack_point->after->before = backtrack_point->before;
  close_entry(exec, backtrack_point);
  members_release(exec->pool, backtrack_point->members);
  tree_release(exec->pool, backtrack_point->foreseen, footprint_release);
  exec_release(exec, backtrack_point->state);
  pool_give(exec->pool, backtrack_point, sizeof *backtrack_point);
}

// The choice, after the threads that sleep for it.
static struct lineage *script_for(struct exec *exec, const struct backtrack_point *backtrack_point,
                                  uint32_t choice) {
  struct lineage *script = lineage_new(exec, NULL, STEP_CHOICE, choice);
  thread_set asleep = (backtrack_point->taken & ~backtrack_point->ending) |
                      (backtrack_point->asleep & ~threads_of(exec, backtrack_point->state)->asleep);
  for (; asleep; asleep &= asleep - 1)
    script = lineage_new(exec, script, STEP_CHOICE, CHOICE_ASLEEP + first_thread(asleep));
  return script;
}

static thread_set untried(const struct backtrack_point *backtrack_point) {
  return backtrack_point->enabled &
         ~(backtrack_point->taken | backtrack_point->asleep | backtrack_point->refused);
}

static bool is_over_bound(const struct exec *exec, const struct backtrack_point *backtrack_point,
                          uint32_t thread) {
  return feature_options(exec)->bounds_preemptions && backtrack_point->undisturbed &&
         backtrack_point->undisturbed != thread + 1 &&
         backtrack_point->preemptions >= feature_options(exec)->max_preemptions;
}

void backtrack_point_take(struct exec *exec, struct backtrack_point *backtrack_point,
                          thread_set threads) {
  for (threads &= untried(backtrack_point); threads; threads &= threads - 1) {
    close_entry(exec, backtrack_point);
    if (is_over_bound(exec, backtrack_point, first_thread(threads))) {
      backtrack_point->refused |= threads & -threads;
      exec->hooks.loss(exec->hooks.context, LOSS_MAX_PREEMPTIONS, "", 0);
      continue;
    }
    struct state *fork = state_at(exec, backtrack_point);
    fork->past.script = script_for(exec, backtrack_point, first_thread(threads));
    tree_retain(threads_of(exec, fork)->resumed = backtrack_point);
    backtrack_point->taken |= threads & -threads;
    fork_adopt(exec, fork);
    exec->counters->flips++;
  }
}

static void save_backtrack_point(struct exec *exec, struct backtrack_point *backtrack_point,
                                 struct journal *journal) {
  if (backtrack_point->entry || !backtrack_point->epoch || backtrack_point->epoch->survivor ||
      !untried(backtrack_point))
    return;
  backtrack_point->state->past.script = script_for(exec, backtrack_point, CHOICE_REST);
  backtrack_point->entry = exec_save(exec, backtrack_point->state, 0, journal);
  lineage_release(exec, backtrack_point->state->past.script);
  backtrack_point->state->past.script = NULL;
}

void schedules_save(struct exec *exec, struct journal *journal) {
  struct thread_search *search = thread_search_of(exec);
  VECTOR_EACH (entry, search->closed)
    journal_add(journal, ENTRY_CLOSE, entry, 1, NULL);
  search->closed.count = 0;
  for (struct backtrack_point *backtrack_point = search->backtrack_points; backtrack_point;
       backtrack_point = backtrack_point->after)
    save_backtrack_point(exec, backtrack_point, journal);
}

static uint64_t shelve_backtrack_point(struct exec *exec, struct backtrack_point *backtrack_point,
                                       struct journal *journal) {
  if (!backtrack_point)
    return 0;
  save_backtrack_point(exec, backtrack_point, journal);
  bool has_entry = backtrack_point->entry;
  if (has_entry)
    journal_add(journal, ENTRY_SHELVE, &backtrack_point->entry, 1, NULL);
  backtrack_point->entry = 0;
  backtrack_point->refused = backtrack_point->enabled;
  return has_entry;
}

// Every system call has a backtrack point, and taking all their threads costs more than a second
// worker gains.
bool schedules_may_move(struct exec *exec, const struct state *state) {
  return !threads_of(exec, state) || !threads_of(exec, state)->calls.are_points;
}

void schedules_shelve(struct exec *exec, const struct state *state, struct journal *journal,
                      uint64_t *items) {
  if (!threads_of(exec, state))
    return;
  *items += shelve_backtrack_point(exec, threads_of(exec, state)->resumed, journal);
  for (const struct move *move = threads_of(exec, state)->moves; move; move = move->earlier)
    *items += shelve_backtrack_point(exec, move->backtrack_point, journal);
}

static void learn_racy(struct exec *exec, uint32_t key) {
  if ((*map_slot(&thread_search_of(exec)->racy_known, key))++)
    return;
  VECTOR_PUSH(thread_search_of(exec)->racy, key);
  places_watch(exec, key);
}

// The lineage holds the keys, and then a 0.
static void choose_racy(struct exec *exec, u32_vector *keys) {
  uint32_t key;
  if (seeding_of(exec, exec->state)->given) {
    given_schedule_open(exec, exec->state, &(struct given_schedule){0}, keys);
  } else if (script_choice(exec->state, &key)) {
    while (script_choice(exec->state, &key) && lineage_take(exec, STEP_CHOICE, 0))
      VECTOR_PUSH(*keys, key);
  } else {
    VECTOR_EACH (known, thread_search_of(exec)->racy)
      VECTOR_PUSH(*keys, lineage_take(exec, STEP_CHOICE, *known));
    lineage_take(exec, STEP_CHOICE, 0);
  }
}

struct epoch *epoch_new(struct exec *exec) {
  struct epoch *epoch = xcalloc(1, sizeof *epoch);
  epoch->references = 1;
  if (!follows_one_schedule(exec, exec->state))
    epoch->root = backtrack_point_new(exec, NULL);
  choose_racy(exec, &epoch->keys);
  epoch->name = epoch->root ? lineage_digest(exec, exec->state->lineage) : 0;
  VECTOR_EACH (key, epoch->keys) {
    map_put(&epoch->racy, *key, true);
    learn_racy(exec, *key);
  }
  return epoch;
}

void epoch_release(struct exec *exec, struct epoch *epoch) {
  if (--epoch->references)
    return;
  backtrack_point_release(exec, epoch->root);
  map_free(&epoch->racy);
  VECTOR_FREE(epoch->keys);
  free(epoch);
}

// The new epoch takes the places that are known when it starts. The present state goes on, to its
// findings and to more races.
void epoch_widen_by(struct exec *exec, uint32_t key) {
  struct epoch *epoch = running_threads(exec)->epoch;
  learn_racy(exec, key);
  if (epoch->survivor || !epoch->root || follows_one_schedule(exec, exec->state))
    return;
  epoch->survivor = exec->state;
  const struct state *root = epoch->root->state;
  uint64_t name =
      hash_u64(lineage_digest(exec, root->lineage) + (uintptr_t)seeding_of(exec, root)->seed);
  if (!(*map_slot(&thread_search_of(exec)->restarts,
                  hash_u64(name + thread_search_of(exec)->racy.count) | 1))++)
    fork_adopt(exec, state_at(exec, epoch->root));
}

void epoch_widen(struct exec *exec, uint32_t site, uint32_t other_site) {
  learn_racy(exec, racy_key(exec, site));
  epoch_widen_by(exec, racy_key(exec, other_site));
}
