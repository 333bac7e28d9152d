// Joins threads to the executor. One feature keeps them, from the first thread's creation on. The
// other follows each step, which rules compiled code out, so it listens only to states with
// threads.
#include "features/threads/threads.h"

#include "exec/builtins/builtin.h"
#include "exec/checks/leaks.h"
#include "exec/witness.h"
#include "features/threads/system/system.h"

#include <string.h>

bool has_company(const struct exec *exec, const struct state *state) {
  return threads_of(exec, state) && !threads_of(exec, state)->is_done;
}

static bool is_parked(const struct member *member) {
  return member->parked.frame && member->status != STATUS_ENDED;
}

bool has_parked_threads(const struct exec *exec, const struct state *state) {
  const struct threads *threads = threads_of(exec, state);
  for (uint32_t i = 0; threads && i < threads->count; i++)
    if (is_parked(&threads->members[i]))
      return true;
  return false;
}

static void list_roots(struct exec *exec, const struct leak_roots *roots) {
  const struct threads *threads = running_threads(exec);
  for (uint32_t i = 0; threads && i < threads->count; i++)
    if (is_parked(&threads->members[i]))
      roots->add_thread(roots->scan, &threads->members[i].parked);
}

static void note_access(struct exec *exec, struct access *access, struct value size,
                        enum access_kind kind) {
  if (running_threads(exec))
    threads_note_access(exec, access, size, kind == ACCESS_WRITE);
}

static void note_store(struct exec *exec, struct access *access, uint32_t count,
                       struct value value) {
  if (running_threads(exec))
    threads_note_store(exec, access, count, value);
}

static void note_end(struct exec *exec, const struct object *object) {
  if (running_threads(exec))
    threads_note_end(exec, object);
}

static void note_late_use(struct exec *exec, uint64_t origin) {
  if (running_threads(exec))
    threads_note_late_use(exec, origin);
}

static void listen_if_threaded(struct exec *exec) {
  feature_listen(exec, FEATURE_thread_steps, running_threads(exec));
}

static void note_cut(struct exec *exec) {
  if (running_threads(exec))
    threads_note_cut(exec);
}

// Neither a thread's digest nor a state's fingerprint has the frames of the coroutines that wait.
static void note_switch(struct exec *exec) {
  if (!has_company(exec, exec->state))
    return;
  running_member(exec)->effect++;
  state_cache_give_up(exec);
}

static bool cannot_race(struct exec *exec, const struct object *object) {
  if (object->read_only || !has_company(exec, exec->state))
    return true;
  struct member *member = running_member(exec);
  bool runs_alone = member->accesses > WATCHED_ACCESSES &&
                    member->effect != member->halfway_effect && is_private(exec, object) &&
                    others_are_blocked(running_threads(exec));
  member->effect += runs_alone; // its changes are no longer seen
  return runs_alone;
}

static void add_schedule(struct exec *exec, struct witness *witness, const struct state *state,
                         const struct path *path) {
  (void)path;
  const struct threads *threads = threads_of(exec, state);
  if (!threads || (!threads->shows_schedule && others_are_blocked(threads)))
    return;
  size_t first = witness->bytes.count;
  threads_write_schedule(exec, threads, &witness->bytes);
  VECTOR_PUSH(witness->inputs,
              (struct witness_input){SCHEDULE_INPUT, "", first, witness->bytes.count - first});
}

static struct threads *threads_copy(struct pool *pool, const struct threads *threads) {
  size_t size = threads_size(threads->count);
  struct threads *copy = memcpy(pool_take(pool, size), threads, size);
  for (uint32_t i = 0; i < copy->count; i++)
    tree_retain(copy->members[i].parked.frame);
  tree_retain(copy->moves);
  tree_retain(copy->epoch);
  tree_retain(copy->resumed);
  tree_retain(copy->latest.root);
  tree_retain(copy->written.root);
  tree_retain(copy->lines.root);
  tree_retain(copy->locals.root);
  tree_retain(copy->spaces.root);
  tree_retain(copy->calls.open.root);
  tree_retain(copy->calls.latest.root);
  return copy;
}

static void copy_part(struct exec *exec, struct state *copy, struct state *original,
                      enum copy_kind kind) {
  (void)kind;
  if (threads_of(exec, original))
    *threads_place(exec, copy) = threads_copy(exec->pool, threads_of(exec, original));
}

static void release_part(struct exec *exec, struct state *state) {
  struct threads *threads = threads_of(exec, state);
  if (!threads)
    return;
  for (uint32_t i = 0; i < threads->count; i++)
    frames_release(exec->pool, threads->members[i].parked.frame);
  backtrack_point_release(exec, threads->resumed);
  moves_release(exec, threads->moves);
  epoch_release(exec, threads->epoch);
  tree_release(exec->pool, threads->latest, NULL);
  tree_release(exec->pool, threads->written, NULL);
  tree_release(exec->pool, threads->locals, NULL);
  tree_release(exec->pool, threads->calls.open, NULL);
  tree_release(exec->pool, threads->calls.latest, NULL);
  lines_release(exec->pool, threads->lines);
  spaces_release(exec->pool, threads->spaces);
  pool_give(exec->pool, threads, threads_size(threads->count));
}

static void mark_part(struct exec *exec, struct map *seen, const struct state *state) {
  const struct threads *threads = threads_of(exec, state);
  for (uint32_t i = 0; threads && i < threads->count; i++)
    frames_mark(exec->terms, seen, threads->members[i].parked.frame);
  if (threads)
    spaces_mark(exec->terms, seen, &threads->spaces);
}

static bool neither_has_company(struct exec *exec, const struct state *a, const struct state *b) {
  return !has_company(exec, a) && !has_company(exec, b);
}

static void mark_own(struct exec *exec, struct map *seen) {
  for (struct backtrack_point *at = thread_search_of(exec)->backtrack_points; at; at = at->after) {
    exec_mark(exec, seen, at->state);
    members_mark(exec->terms, seen, &at->members);
  }
}

static void free_own(struct exec *exec) {
  struct thread_search *search = thread_search_of(exec);
  state_cache_free(exec);
  VECTOR_FREE(search->keyed);
  VECTOR_FREE(search->racy);
  VECTOR_FREE(search->closed);
  map_free(&search->racy_known);
  map_free(&search->restarts);
  map_free(&search->keys);
  map_free(&search->lines);
  map_free(&search->blamed);
}

static const struct builtin builtins[] = {
    BUILTIN(start_thread),
    BUILTIN(step),
    BUILTIN(pick),
    BUILTIN(result_is_used),
    BUILTIN(fence),
    BUILTIN(exchanges),
    BUILTIN(wakes_spuriously),
    BUILTIN(isolate),
    BUILTIN(hide_accesses),
    BUILTIN(is_cancelled),
    BUILTIN(cancel_anywhere),
    BUILTIN(claim_thread),
    BUILTIN(misuse),
    BUILTIN(touch),
    BUILTIN(end_call),
    BUILTIN(is_idle),
    BUILTIN(signal_is_sent),
    BUILTIN(may_reap_blindly),
    BUILTIN(reap_blindly),
    BUILTIN(fork),
    BUILTIN(end_pause),
    BUILTIN(hand_back),
    BUILTIN(end_threads),
    BUILTIN(exec),
    {0},
};

const struct feature threads_feature = {
    .name = "threads",
    .size = sizeof(struct thread_search),
    .free = free_own,
    .mark = mark_own,
    .shrink = state_cache_free,
    .part = {sizeof(struct threads *), copy_part, release_part, mark_part,
             .agree = neither_has_company},
    .on = {.function_added = places_add_function,
           .resumes = listen_if_threaded,
           .cut = note_cut,
           .witnessed = add_schedule,
           .checkpoint = schedules_save,
           .may_move = schedules_may_move,
           .shelves = schedules_shelve},
    .builtins = builtins,
};

const struct feature thread_steps_feature = {
    .name = "thread-steps",
    .on = {.before_step = threads_before_step,
           .after_step = threads_after_step,
           .thread_local = find_thread_local,
           .switches_stack = note_switch,
           .address_used = state_cache_note_address,
           .accessed = note_access,
           .stores = note_store,
           .may_skip_accesses = cannot_race,
           .object_ends = note_end,
           .late_use = note_late_use,
           .lists_roots = list_roots,
           .input_asked = note_input_maker},
};
