// Records moves, and flips those that race: source-set DPOR, after Abdulla, Aronis, Jonsson and
// Sagonas. A flip only adds to a crossing, so states can be searched in any order.
#include "exec/threads/insides.h"

#include <string.h>

typedef VECTOR(const struct move *) move_vector;

static size_t move_size(uint32_t width) {
  return sizeof(struct move) + sizeof(uint32_t) * CLOCK_COUNT * width;
}

static uint32_t *clock_of(struct move *move, enum clock clock) {
  return move->clocks + (size_t)clock * move->width;
}

static void join(uint32_t *times, const struct move *move, enum clock clock) {
  for (uint32_t i = 0; move && i < move->width; i++)
    times[i] = (uint32_t)max_u64(times[i], move_time(move, clock, i));
}

void moves_release(struct exec *exec, struct move *move) {
  for (struct move *earlier; move && !--move->references; move = earlier) {
    earlier = move->earlier;
    crossing_release(exec, move->crossing);
    pool_give(exec->pool, move, move_size(move->width));
  }
}

bool operations_commute(const struct operation *a, const struct operation *b) {
  for (unsigned touch = 0; touch < TOUCH_COUNT; touch++)
    if (a->keys[touch] && a->keys[touch] == b->keys[touch] && (a->writes | b->writes) >> touch & 1)
      return false;
  return true;
}

static const struct move *latest_move(const struct threads *threads, uint32_t key) {
  return key ? (const struct move *)((uintptr_t)tree_get(&threads->latest, key) & ~(uintptr_t)1)
             : NULL;
}

// Orders the operation after the moves that it does not commute with, and lists those that it could
// have come before. One that waits could not have where its gate was shut.
static void follow_touch(const struct threads *threads, uint32_t thread, unsigned touch,
                         uint32_t *order, move_vector *races) {
  const struct member *member = &threads->members[thread];
  const struct operation *operation = &member->operation;
  bool writes = operation->writes >> touch & 1;
  bool waits = touch == TOUCH_OBJECT && operation->mask && !(operation->flags & STEP_TRIES);
  bool may_flip = touch != TOUCH_OBJECT || !(operation->flags & STEP_FOLLOWS);
  thread_set readers = 0;
  for (const struct move *move = latest_move(threads, operation->keys[touch]); move;
       move = move->previous[touch]) {
    bool wrote = move->writes >> touch & 1;
    if (!wrote && !writes) {
      if (move->thread == thread && !waits)
        return;
      continue;
    }
    join(order, move, CLOCK_ORDER);
    bool is_ordered = move_time(member->move, CLOCK_ORDER, move->thread) >= move->ordinal;
    bool was_open = !waits || !wrote || gate_is_open(operation, move->gate);
    bool is_next = waits || !(wrote ? readers : readers & thread_bit(move->thread));
    if (!is_ordered && was_open && is_next && may_flip)
      VECTOR_PUSH(*races, move);
    if (wrote && (is_ordered || was_open))
      return;
    readers |= wrote ? 0 : thread_bit(move->thread);
  }
}

// The threads that can go first in a run that makes the same moves, but has `thread` go before
// `raced` and leaves out all that depends on that.
static thread_set initials(const struct threads *threads, const struct move *raced, uint32_t thread,
                           const uint32_t *order) {
  const struct move *firsts[MOST_THREADS] = {0};
  for (const struct move *move = threads->moves; move != raced; move = move->earlier)
    if (!move->picked && !move->is_news &&
        move_time(move, CLOCK_ORDER, raced->thread) < raced->ordinal)
      firsts[move->thread] = move;
  thread_set set = 0;
  bool is_alone = true;
  for (uint32_t i = 0; i < threads->count; i++) {
    bool is_first = firsts[i] || i == thread;
    for (uint32_t other = 0; is_first && other < threads->count; other++)
      is_first = other == i || !firsts[other] ||
                 (firsts[i] ? move_time(firsts[i], CLOCK_ORDER, other) : order[other]) <
                     firsts[other]->ordinal;
    set |= is_first ? thread_bit(i) : 0;
    is_alone &= !firsts[i];
  }
  return is_alone ? thread_bit(thread) : set;
}

static void flip_at(struct exec *exec, struct crossing *crossing, thread_set wanted,
                    uint32_t thread) {
  if (!crossing || wanted & (crossing->taken | crossing->asleep))
    return;
  wanted &= crossing->enabled;
  crossing_take(exec, crossing,
                !wanted                       ? crossing->enabled
                : wanted & thread_bit(thread) ? thread_bit(thread)
                                              : wanted & -wanted);
}

// Under a bound the flip may be cheaper where the raced thread took over, as Coons, Musuvathi and
// McKinley show.
static void flip(struct exec *exec, const struct move *raced, uint32_t thread,
                 const uint32_t *order) {
  const struct threads *threads = exec->state->threads;
  if (raced->crossing &&
      raced->crossing->enabled & ~(raced->crossing->taken | raced->crossing->asleep))
    flip_at(exec, raced->crossing, initials(threads, raced, thread, order), thread);
  if (!exec->options.bounds_preemptions)
    return;
  const struct move *first = raced;
  while (first->earlier && first->earlier->thread == raced->thread)
    first = first->earlier;
  flip_at(exec, first->crossing, thread_bit(thread), thread);
}

static bool flips_are_wanted(const struct state *state) {
  return !follows_one_schedule(state) && !state->threads->retried &&
         !state->threads->epoch->survivor;
}

// Fills in what the thread's next move comes after.
static void order_and_flip(struct exec *exec, uint32_t thread, uint32_t *order) {
  const struct threads *threads = exec->state->threads;
  move_vector races = {0};
  join(order, threads->members[thread].move, CLOCK_ORDER);
  for (unsigned touch = 0; touch < TOUCH_COUNT; touch++)
    follow_touch(threads, thread, touch, order, &races);
  for (size_t i = 0; i < races.count && flips_are_wanted(exec->state); i++)
    flip(exec, races.at[i], thread, order);
  VECTOR_FREE(races);
}

void flip_waiting(struct exec *exec) {
  const struct threads *threads = exec->state->threads;
  for (uint32_t i = 0; i < threads->count; i++)
    if (threads->members[i].status == STATUS_WAITING)
      order_and_flip(exec, i, (uint32_t[MOST_THREADS]){0});
}

void threads_note_cut(struct exec *exec) {
  if (!flips_are_wanted(exec->state))
    return;
  struct crossing *crossing = running_member(exec)->move->crossing;
  if (crossing)
    crossing_take(exec, crossing, crossing->enabled);
  flip_waiting(exec);
}

// An access between two points has the time of the first, so a release hands on the time before its
// own.
static void synchronise(const struct threads *threads, struct move *move,
                        const struct operation *operation) {
  const struct move *previous = move->previous[TOUCH_OBJECT];
  uint32_t *known = clock_of(move, CLOCK_KNOWN), flags = operation->flags;
  if (flags & STEP_ACQUIRES && gate_is_open(operation, move->gate)) {
    join(known, previous, CLOCK_RELEASED);
    join(known, flags & STEP_WRITES ? previous : NULL, CLOCK_SHARED);
  }
  for (uint32_t i = 0; flags & STEP_OUTLIVES && i < threads->count; i++)
    join(known, threads->members[i].known, CLOCK_KNOWN);
  join(clock_of(move, CLOCK_RELEASED), flags & STEP_REPLACES ? NULL : previous, CLOCK_RELEASED);
  join(clock_of(move, CLOCK_SHARED), previous, CLOCK_SHARED);
  known[move->thread] = move->ordinal - 1;
  if (flags & STEP_RELEASES)
    join(clock_of(move, flags & STEP_WRITES ? CLOCK_RELEASED : CLOCK_SHARED), move, CLOCK_KNOWN);
  known[move->thread] = move->ordinal;
}

static struct move *new_move(struct exec *exec, uint32_t thread, uint32_t width) {
  const struct threads *threads = exec->state->threads;
  struct move *move = memset(pool_take(exec->pool, move_size(width)), 0, move_size(width));
  move->references = 1;
  move->length = threads->moves ? threads->moves->length + 1 : 1;
  move->earlier = threads->moves;
  move->thread = (uint8_t)thread;
  move->width = (uint8_t)width;
  return move;
}

void move_make(struct exec *exec, uint32_t thread, struct crossing *crossing) {
  struct threads *threads = exec->state->threads;
  struct member *member = &threads->members[thread];
  const struct operation *operation = &member->operation;
  struct move *move = new_move(exec, thread, threads->count);
  move->own_earlier = member->ordinal ? member->move : NULL;
  move->crossing = crossing;
  move->ordinal = ++member->ordinal;
  move->location = operation->location;
  move->gate = gate_of(exec, operation);
  move->digest = member->digest;
  move->held = member->held;
  move->writes = operation->writes;
  move->follows_change = member->has_changed;
  uint32_t *order = clock_of(move, CLOCK_ORDER);
  order_and_flip(exec, thread, order);
  for (uint32_t i = 0; operation->flags & (STEP_EXITS | STEP_OUTLIVES) && i < threads->count; i++)
    join(order, threads->members[i].move, CLOCK_ORDER);
  order[thread] = move->ordinal;
  for (unsigned touch = 0; touch < TOUCH_COUNT; touch++)
    if (operation->keys[touch]) {
      move->previous[touch] = latest_move(threads, operation->keys[touch]);
      *tree_own(exec->pool, &threads->latest, operation->keys[touch]) =
          (void *)((uintptr_t)move | 1);
    }
  join(clock_of(move, CLOCK_KNOWN), member->known, CLOCK_KNOWN);
  synchronise(threads, move, operation);
  member->known = member->move = threads->moves = move;
}

// Forks share the running move, so the news goes beside it.
void move_hear(struct exec *exec, uint32_t thread, uint32_t time, bool is_whole) {
  struct threads *threads = exec->state->threads;
  struct member *member = running_member(exec);
  uint32_t until = time - !is_whole;
  if (move_time(member->known, CLOCK_KNOWN, thread) >= until)
    return;
  const struct move *told = threads->members[thread].move;
  while (told->ordinal > time)
    told = told->own_earlier;
  struct move *news = new_move(exec, threads->current, threads->count);
  news->is_news = true;
  uint32_t *known = clock_of(news, CLOCK_KNOWN);
  join(known, told, CLOCK_KNOWN);
  known[thread] = until;
  join(known, member->known, CLOCK_KNOWN);
  member->known = threads->moves = news;
}

void move_note_pick(struct exec *exec, uint32_t way) {
  struct threads *threads = exec->state->threads;
  threads->moves = new_move(exec, threads->current, 0);
  threads->moves->picked = way + 1;
  threads->moves->location = user_location(exec);
}
