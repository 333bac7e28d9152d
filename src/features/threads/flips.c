// Records moves, and flips those that race: source-set DPOR, after Abdulla, Aronis, Jonsson and
// Sagonas. A flip only adds to a backtrack point, so states can be searched in any order.
#include "exec/checks/fault.h"
#include "features/threads/system/system.h"

#include <string.h>

typedef VECTOR(const struct move *) move_vector;

static size_t move_size(uint32_t width) {
  return sizeof(struct move) + sizeof(uint32_t) * CLOCK_COUNT * width;
}

void moves_release(struct exec *exec, struct move *move) {
  for (struct move *earlier; move && !--move->references; move = earlier) {
    earlier = move->earlier;
    backtrack_point_release(exec, move->backtrack_point);
    if (move->footprint && !--move->footprint->references)
      footprint_release(exec->pool, move->footprint);
    pool_give(exec->pool, move, move_size(move->width));
  }
}

bool operations_commute(const struct operation *a, const struct operation *b) {
  for (unsigned touch = 0; touch < TOUCH_COUNT; touch++)
    if (a->keys[touch] && a->keys[touch] == b->keys[touch] && (a->writes | b->writes) >> touch & 1)
      return false;
  return true;
}

// A thread's end and its join come in one order, and so do the steps of a barrier. Only a waker
// touches the gate of a condition wait, once, unless a wait that timed out has left the thread
// listed.
bool next_may_race(const struct member *member) {
  const struct operation *operation = &member->operation;
  unsigned wait = wait_of(operation);
  if (operation->keys[TOUCH_MEMORY] || operation->keys[TOUCH_REQUEST] ||
      operation->flags & (STEP_TRIES | STEP_YIELDS) || member->is_isolated)
    return true;
  return operation->keys[TOUCH_OBJECT] && wait != WAIT_JOIN && wait != WAIT_BARRIER &&
         (wait != WAIT_CONDITION || member->has_deadline);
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
  for (const struct move *move = move_at(&threads->latest, operation->keys[touch]); move;
       move = move->previous[touch]) {
    bool wrote = move->writes >> touch & 1;
    if (!wrote && !writes) {
      if (move->thread == thread && !waits)
        return;
      continue;
    }
    clock_join(order, move, CLOCK_ORDER);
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
    if (!move->picked && !move->is_news && !move->is_call &&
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

static void flip_at(struct exec *exec, struct backtrack_point *backtrack_point, thread_set wanted,
                    uint32_t thread) {
  if (!backtrack_point || wanted & (backtrack_point->taken | backtrack_point->asleep))
    return;
  wanted &= backtrack_point->enabled;
  backtrack_point_take(exec, backtrack_point,
                       !wanted                       ? backtrack_point->enabled
                       : wanted & thread_bit(thread) ? thread_bit(thread)
                                                     : wanted & -wanted);
}

// The move at whose start another thread could last have gone.
static const struct move *leading_move(const struct move *move) {
  while (move->continues)
    move = move->own_earlier;
  return move;
}

static void take_all(struct exec *exec, struct backtrack_point *backtrack_point) {
  if (backtrack_point)
    backtrack_point_take(exec, backtrack_point, backtrack_point->enabled);
}

void flip_everything(struct exec *exec) {
  VECTOR(struct move *) moves = {0};
  for (struct move *move = running_threads(exec)->moves; move && !move->is_expanded;
       move = move->earlier)
    VECTOR_PUSH(moves, move);
  // The newest last, so that a depth-first search stays so.
  while (moves.count) {
    struct move *move = VECTOR_POP(moves);
    move->is_expanded = true;
    take_all(exec, move->may_race ? move->backtrack_point : NULL);
  }
  VECTOR_FREE(moves);
}

// Under a bound the flip may be cheaper where the raced thread took over, as Coons, Musuvathi and
// McKinley show.
static void flip(struct exec *exec, const struct move *raced, uint32_t thread,
                 const uint32_t *order) {
  const struct threads *threads = running_threads(exec);
  thread_search_of(exec)->rivals[thread] |= thread_bit(raced->thread);
  thread_search_of(exec)->rivals[raced->thread] |= thread_bit(thread);
  if (raced->continues)
    take_all(exec, leading_move(raced)->backtrack_point);
  if (raced->backtrack_point && raced->backtrack_point->enabled & ~(raced->backtrack_point->taken |
                                                                    raced->backtrack_point->asleep))
    flip_at(exec, raced->backtrack_point, initials(threads, raced, thread, order), thread);
  if (!feature_options(exec)->bounds_preemptions)
    return;
  const struct move *first = raced;
  while (first->earlier && first->earlier->thread == raced->thread)
    first = first->earlier;
  flip_at(exec, first->backtrack_point, thread_bit(thread), thread);
}

static bool flips_are_wanted(const struct exec *exec, const struct state *state) {
  return !follows_one_schedule(exec, state) && !threads_of(exec, state)->retried &&
         !threads_of(exec, state)->epoch->survivor;
}

void flip_running(struct exec *exec, const struct move *raced, const uint32_t *order) {
  if (flips_are_wanted(exec, exec->state))
    flip(exec, raced, running_threads(exec)->current, order);
}

// Fills in what the thread's next move comes after.
static void order_and_flip(struct exec *exec, uint32_t thread, uint32_t *order) {
  const struct threads *threads = running_threads(exec);
  move_vector races = {0};
  clock_join(order, threads->members[thread].move, CLOCK_ORDER);
  for (unsigned touch = 0; touch < TOUCH_COUNT; touch++)
    follow_touch(threads, thread, touch, order, &races);
  if (races.count)
    threads_show_schedule(exec);
  for (size_t i = 0; i < races.count && flips_are_wanted(exec, exec->state); i++)
    if (races.at[i]->length > threads->calls.settled)
      flip(exec, races.at[i], thread, order);
  VECTOR_FREE(races);
}

void flip_waiting(struct exec *exec) {
  const struct threads *threads = running_threads(exec);
  for (uint32_t i = 0; i < threads->count; i++)
    if (threads->members[i].status == STATUS_WAITING)
      order_and_flip(exec, i, (uint32_t[MOST_THREADS]){0});
}

void threads_note_cut(struct exec *exec) {
  note_reaping_seen(exec);
  if (exec->state->ending)
    footprint_close(exec, false);
  if (!flips_are_wanted(exec, exec->state))
    return;
  take_all(exec, leading_move(running_member(exec)->move)->backtrack_point);
  flip_waiting(exec);
}

void note_abandoned(struct exec *exec) {
  struct backtrack_point *backtrack_point =
      leading_move(running_member(exec)->move)->backtrack_point;
  if (backtrack_point)
    backtrack_point->ending |= thread_bit(running_threads(exec)->current);
  threads_note_cut(exec);
}

// An access between two points has the time of the first, so a release hands on the time before its
// own.
static void synchronise(const struct threads *threads, struct move *move, uint32_t flags,
                        enum clock own) {
  const struct member *member = &threads->members[move->thread];
  const struct move *previous = move->previous[TOUCH_OBJECT];
  enum clock released = own + (CLOCK_RELEASED - CLOCK_KNOWN),
             shared = own + (CLOCK_SHARED - CLOCK_KNOWN);
  uint32_t *known = clock_of(move, own);
  if (flags & STEP_ACQUIRES && gate_is_open(&member->operation, move->gate)) {
    clock_join(known, previous, released);
    clock_join(known, flags & STEP_WRITES ? previous : NULL, shared);
  }
  for (thread_set rest = flags & STEP_OUTLIVES ? threads_in(threads, member->process) : 0; rest;
       rest &= rest - 1) {
    clock_join(known, threads->members[first_thread(rest)].move, own);
    clock_join(known, threads->members[first_thread(rest)].known, own);
  }
  clock_join(clock_of(move, released), flags & STEP_REPLACES ? NULL : previous, released);
  clock_join(clock_of(move, shared), previous, shared);
  known[move->thread] = move->ordinal - 1;
  if (flags & STEP_RELEASES)
    clock_join(clock_of(move, flags & STEP_WRITES ? released : shared), move, own);
  known[move->thread] = move->ordinal;
}

static uint32_t strongest_flags(uint32_t flags) {
  return !(flags & STEP_ATOMIC)  ? flags
         : flags & STEP_REPLACES ? step_flags_of_store(__ATOMIC_SEQ_CST)
         : flags & STEP_WRITES   ? step_flags_of_update(__ATOMIC_SEQ_CST)
                                 : step_flags_of_load(__ATOMIC_SEQ_CST);
}

static struct move *new_move(struct exec *exec, uint32_t thread, uint32_t width) {
  const struct threads *threads = running_threads(exec);
  struct move *move = memset(pool_take(exec->pool, move_size(width)), 0, move_size(width));
  move->references = 1;
  move->length = threads->moves ? threads->moves->length : 0;
  move->earlier = threads->moves;
  move->thread = (uint8_t)thread;
  move->width = (uint8_t)width;
  return move;
}

static struct move *next_move(struct exec *exec, uint32_t thread) {
  struct member *member = &running_threads(exec)->members[thread];
  struct move *move = new_move(exec, thread, running_threads(exec)->count);
  move->own_earlier = member->ordinal ? member->move : NULL;
  move->ordinal = ++member->ordinal;
  move->held = member->held;
  clock_join(clock_of(move, CLOCK_KNOWN), member->known, CLOCK_KNOWN);
  clock_join(clock_of(move, CLOCK_STRONGLY_KNOWN), member->move, CLOCK_STRONGLY_KNOWN);
  return move;
}

// A loop has other points than those that only let others run, and one that has to be signalled
// changes the condition variable. Leaving these out lets more states be alike.
static bool may_start_spin(const struct operation *operation) {
  return wait_of(operation) == WAIT_CONDITION && operation->mask
             ? operation->flags & STEP_TRIES
             : operation->flags || operation->keys[TOUCH_MEMORY] || operation->origin;
}

void move_make(struct exec *exec, uint32_t thread, struct backtrack_point *backtrack_point) {
  struct threads *threads = running_threads(exec);
  struct member *member = &threads->members[thread];
  const struct operation *operation = &member->operation;
  struct move *move = next_move(exec, thread);
  move->length++;
  move->backtrack_point = backtrack_point;
  move->continues = member->is_isolated && thread == threads->current;
  move->location = operation->location;
  move->gate = gate_of(exec, operation);
  move->digest = may_start_spin(operation) ? member->digest : 0;
  move->is_call = is_system_call(operation);
  move->may_race = next_may_race(member);
  uint32_t *most_moves = &thread_search_of(exec)->most_moves[thread];
  *most_moves = (uint32_t)max_u64(*most_moves, move->ordinal);
  move->writes = operation->writes;
  move->follows_change = member->has_changed;
  uint32_t *order = clock_of(move, CLOCK_ORDER);
  order_and_flip(exec, thread, order);
  for (uint32_t i = 0; operation->flags & (STEP_EXITS | STEP_OUTLIVES) && i < threads->count; i++)
    if (threads->members[i].process == member->process)
      clock_join(order, threads->members[i].move, CLOCK_ORDER);
  order[thread] = move->ordinal;
  for (unsigned touch = 0; touch < TOUCH_COUNT; touch++)
    if (operation->keys[touch]) {
      move->previous[touch] = move_at(&threads->latest, operation->keys[touch]);
      move_put(exec->pool, &threads->latest, operation->keys[touch], move);
    }
  // What an atomic operation really orders is left to order_operation.
  synchronise(threads, move, operation->flags & STEP_ATOMIC ? 0 : operation->flags, CLOCK_KNOWN);
  synchronise(threads, move, strongest_flags(operation->flags), CLOCK_STRONGLY_KNOWN);
  member->known = member->move = threads->moves = move;
}

struct move *move_revise(struct exec *exec, const uint32_t *order) {
  struct threads *threads = running_threads(exec);
  struct member *member = running_member(exec);
  struct move *move = new_move(exec, threads->current, threads->count), place = *move;
  *move = *member->move;
  move->references = 1;
  move->earlier = place.earlier;
  move->width = place.width;
  move->is_call = false;
  tree_retain(move->backtrack_point);
  memcpy(clock_of(move, CLOCK_ORDER), order, move->width * sizeof *order);
  clock_join(clock_of(move, CLOCK_KNOWN), member->known, CLOCK_KNOWN);
  clock_join(clock_of(move, CLOCK_STRONGLY_KNOWN), member->move, CLOCK_STRONGLY_KNOWN);
  member->known = member->move = threads->moves = move;
  return move;
}

struct move *move_make_fence(struct exec *exec) {
  footprint_close(exec, false);
  struct threads *threads = running_threads(exec);
  struct member *member = running_member(exec);
  struct move *move = next_move(exec, threads->current);
  move->is_fence = move->continues = true;
  clock_join(clock_of(move, CLOCK_ORDER), member->move, CLOCK_ORDER);
  clock_join(clock_of(move, CLOCK_RELEASED), move, CLOCK_KNOWN);
  clock_of(move, CLOCK_ORDER)[move->thread] = clock_of(move, CLOCK_KNOWN)[move->thread] =
      move->ordinal;
  member->known = member->move = threads->moves = move;
  return move;
}

// Forks share the running move, so the news goes beside it.
struct move *move_add_news(struct exec *exec) {
  struct threads *threads = running_threads(exec);
  struct member *member = running_member(exec);
  struct move *news = new_move(exec, threads->current, threads->count);
  news->is_news = true;
  news->ordinal = member->ordinal;
  clock_join(clock_of(news, CLOCK_KNOWN), member->known, CLOCK_KNOWN);
  member->known = threads->moves = news;
  return news;
}

static bool has_heard(const struct exec *exec, uint32_t thread, uint32_t until) {
  return move_time(running_member(exec)->known, CLOCK_KNOWN, thread) >= until;
}

void move_hear_of(struct exec *exec, const struct move *told, uint32_t until) {
  if (has_heard(exec, told->thread, until))
    return;
  struct move *news = move_add_news(exec);
  news->ordinal = 0; // it is not known from the start of its move
  clock_join(clock_of(news, CLOCK_KNOWN), told, CLOCK_KNOWN);
  clock_of(news, CLOCK_KNOWN)[told->thread] = until;
}

void move_hear(struct exec *exec, uint32_t thread, uint32_t time, bool is_whole) {
  if (has_heard(exec, thread, time - !is_whole))
    return;
  const struct move *told = running_threads(exec)->moves;
  while (told->thread != thread || !told->ordinal || told->ordinal > time)
    told = told->earlier;
  move_hear_of(exec, told, time - !is_whole);
}

struct move *move_note_pick(struct exec *exec, uint32_t way) {
  struct threads *threads = running_threads(exec);
  threads_show_schedule(exec);
  threads->moves = new_move(exec, threads->current, 0);
  threads->moves->picked = way + 1;
  threads->moves->location = user_location(exec);
  return threads->moves;
}
