// Lists what a state's vector clocks mean for the races that are still to come.
//
// An earlier access races with a later one unless it is handed on to the later one's thread. So all
// that matters of it is which threads and objects are ordered after it now. Their times do not.
#include "features/threads/fingerprint.h"
#include "features/threads/marks.h"

#include <string.h>

enum { HOLDER_BITS = 63 }; // the last is the cache's own
enum { NO_THREAD = MOST_CACHED_THREADS };

enum role { ROLE_KNOWN, ROLE_FENCED, ROLE_UNFENCED, ROLE_RELEASED, ROLE_SHARED, ROLE_HEADED };

static struct clock_view view_of(const struct move *move, enum clock clock) {
  return move ? (struct clock_view){move->clocks + (size_t)clock * move->width, move->width}
              : (struct clock_view){0};
}

static bool has_heard(struct clock_view view, uint32_t thread, uint32_t time) {
  return thread < view.width && view.times[thread] >= time;
}

static void add_holder(struct fingerprint *print, uint64_t object, uint32_t thread, enum role role,
                       struct clock_view clock, struct clock_view strong) {
  if (!clock.width && !strong.width)
    return;
  uint64_t kind = digest_add(object, role),
           name = digest_add(kind, thread == NO_THREAD ? thread : print->positions[thread]) | 1;
  struct map *bits = &print->holder_bits;
  if (bits->count < HOLDER_BITS && !map_find(bits, name))
    map_put(bits, name, UINT64_C(1) << bits->count);
  VECTOR_PUSH(print->holders,
              (struct clock_holder){name, map_get(bits, name), kind, thread, clock, strong});
}

static void add_plain_holder(struct fingerprint *print, uint64_t object, uint32_t thread,
                             enum role role, const struct move *move, enum clock clock) {
  add_holder(print, object, thread, role, view_of(move, clock), (struct clock_view){0});
}

static bool add_holders_of_key(void *context, void *leaf, void *none, uint64_t key) {
  (void)leaf, (void)none;
  struct fingerprint *print = context;
  const struct threads *threads = running_threads(print->exec);
  const struct move *last = move_at(&threads->latest, (uint32_t)key),
                    *write = move_at(&threads->written, (uint32_t)key);
  if (key < FIRST_KEY)
    return true;
  struct keyed_place place = thread_search_of(print->exec)->keyed.at[key - FIRST_KEY];
  const struct object *object = memory_find(&print->exec->state->memory, place.origin);
  if (!place.is_object || !object || object->dead)
    return true;
  uint64_t owner = digest_add(fingerprint_name(print, place.origin), place.offset);
  add_holder(print, owner, NO_THREAD, ROLE_RELEASED, view_of(write ? write : last, CLOCK_RELEASED),
             view_of(last, CLOCK_STRONGLY_RELEASED));
  add_holder(print, owner, NO_THREAD, ROLE_SHARED, view_of(last, CLOCK_SHARED),
             view_of(last, CLOCK_STRONGLY_SHARED));
  for (uint32_t i = 0; write && i < threads->count; i++)
    if (threads->members[i].status != STATUS_ENDED)
      add_plain_holder(print, owner, i, ROLE_HEADED, own_last_write(write, i), CLOCK_HEADED);
  return true;
}

// A thread that waits does nothing more until it has acquired what it waits for. So it as good as
// knows already what that holds, and most accesses under a lock are no concern of anyone's.
static void add_knowledge(struct exec *exec, uint32_t thread, uint32_t *times, uint32_t depth) {
  const struct threads *threads = running_threads(exec);
  const struct member *member = &threads->members[thread];
  const struct operation *operation = &member->operation;
  clock_join(times, member->known, CLOCK_KNOWN);
  if (!operation->mask || !(operation->flags & STEP_ACQUIRES) ||
      operation->flags & (STEP_TRIES | STEP_CANCELLABLE))
    return;
  clock_join(times, move_at(&threads->latest, operation->keys[TOUCH_OBJECT]), CLOCK_RELEASED);
  if (wait_of(operation) == WAIT_CONDITION)
    clock_join(times, move_at(&threads->latest, member->released), CLOCK_RELEASED);
  uint64_t joined = wait_of(operation) == WAIT_JOIN ? gate_of(exec, operation) : 0;
  if (joined && joined <= threads->count && depth)
    add_knowledge(exec, (uint32_t)joined - 1, times, depth - 1);
}

static void list_holders(struct fingerprint *print) {
  const struct threads *threads = running_threads(print->exec);
  print->holders.count = 0;
  for (uint32_t i = 0; i < threads->count; i++) {
    const struct member *member = &threads->members[i];
    if (member->status == STATUS_ENDED)
      continue;
    memset(print->known[i], 0, sizeof print->known[i]);
    add_knowledge(print->exec, i, print->known[i], threads->count);
    add_holder(print, 0, i, ROLE_KNOWN, (struct clock_view){print->known[i], threads->count},
               view_of(member->move, CLOCK_STRONGLY_KNOWN));
    add_plain_holder(print, 0, i, ROLE_FENCED, member->fence, CLOCK_RELEASED);
    add_plain_holder(print, 0, i, ROLE_UNFENCED, member->unfenced, CLOCK_UNFENCED);
  }
  tree_compare(&threads->latest, &(struct tree){0}, add_holders_of_key, print);
}

static bool is_known_to_all(const struct fingerprint *print, const struct mark *mark) {
  const struct threads *threads = running_threads(print->exec);
  for (uint32_t i = 0; i < threads->count; i++)
    if (threads->members[i].status != STATUS_ENDED && print->known[i][mark->thread] < mark->time)
      return false;
  return true;
}

// Main stores each handle after it has started the earlier threads. No other thread touches it.
static bool stores_handle(struct fingerprint *print, const struct line *line,
                          const struct mark *mark) {
  struct exec *exec = print->exec;
  unsigned first = mark->bytes ? (unsigned)__builtin_ctzll(mark->bytes) : 0;
  return !mark->thread && mark->bytes >> first == width_mask(exec->program->pointer_bytes) &&
         is_twins_handle(exec, memory_find(&exec->state->memory, line->origin),
                         line->offset + first);
}

static void add_mark(struct fingerprint *print, uint64_t name, const struct line *line,
                     const struct mark *mark) {
  if (twins_are_alike(print->exec) && stores_handle(print, line, mark))
    return;
  // What libc has written may hand over a clock of the past; see move_hear.
  print->is_incomplete |= (mark->flags & (MARK_WRITES | MARK_USERS | MARK_ATOMIC)) == MARK_WRITES &&
                          is_racy(print->exec, mark->site);
  uint64_t subject = digest_add(digest_add(name, line->offset), mark->bytes), holders = 0;
  subject = digest_add(subject, (uint64_t)mark->instruction << 32 | mark->call_path);
  subject = digest_add(subject, (uint64_t)mark->site << 8 | mark->flags);
  uint32_t strong_time = mark->time - !!(mark->flags & MARK_RELAXED);
  VECTOR_EACH (holder, print->holders) {
    bool holds = has_heard(holder->clock, mark->thread, mark->time);
    bool would_hold = !holds && has_heard(holder->strong, mark->thread, strong_time);
    if (holder->thread != NO_THREAD && (holds || would_hold))
      print->views[holder->thread] += digest_add(holder->kind + holds, print->facts.count);
    if (holds && holder->bit)
      holders |= holder->bit;
    else if (holds)
      subject += holder->name;
    else if (would_hold)
      subject += hash_u64(holder->name);
  }
  // A twin would need the same access to its own object.
  if (origin_zone(line->origin) != ZONE_HEAP && name != (line->origin & width_mask(IDENTITY_BITS)))
    print->views[mark->thread] += hash_u64(subject);
  print->work += print->holders.count;
  VECTOR_PUSH(print->facts, (struct state_fact){.subject = subject, .holders = holders});
}

static void add_line(void *context, void *leaf, uint64_t number) {
  (void)number;
  struct fingerprint *print = context;
  const struct line *line = leaf;
  const struct object *object = memory_find(&print->exec->state->memory, line->origin);
  uint64_t name = fingerprint_name(print, line->origin);
  print->work += 1 + line->count;
  if (!name || (!line->is_end && (!object || object->dead)))
    return;
  for (uint32_t i = 0; i < line->count; i++)
    if (!is_known_to_all(print, &line->marks[i]))
      add_mark(print, name, line, &line->marks[i]);
}

void fingerprint_add_accesses(struct fingerprint *print) {
  memset(print->views, 0, sizeof print->views);
  list_holders(print);
  tree_visit(&running_threads(print->exec)->lines, &(struct tree_visitor){add_line, print, NULL});
}
