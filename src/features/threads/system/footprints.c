// Tries the orders of system calls only where they can matter.
//
// What a call will touch is not known at its point. So its footprint is gathered as it runs, from
// its accesses of the kernel's objects and from what the kernel declares, and its races are flipped
// when it ends. A call that only finds that it must wait leaves no trace for later ones to race
// with.
#include "exec/builtins/builtin.h"
#include "features/threads/system/system.h"

enum {
  WORD_BYTES = 8,
  LARGEST_RECORD = 1024, // a larger object, such as a file's contents, is one piece
  // An open touch has a bit for each kind that was declared, and these two.
  SEEN_READ = 1 << 8,
  SEEN_WRITE = 1 << 9,
};

static struct system_calls *calls_of(const struct exec *exec) {
  return &running_threads(exec)->calls;
}

static size_t footprint_size(uint32_t count) {
  return sizeof(struct footprint) + count * sizeof(struct piece_touch);
}

void footprint_release(struct pool *pool, void *footprint) {
  pool_give(pool, footprint, footprint_size(((struct footprint *)footprint)->count));
}

static const struct piece_touch *last_touch(const struct exec *exec, uint32_t key) {
  return (const struct piece_touch *)((uintptr_t)tree_get(&calls_of(exec)->latest, key) &
                                      ~(uintptr_t)1);
}

static uint32_t lineage_length(const struct state *state) {
  return state->lineage ? state->lineage->length : 0;
}

void calls_become_points(struct exec *exec) {
  if (calls_of(exec)->are_points)
    return;
  calls_of(exec)->are_points = true;
  if (running_threads(exec)->count > 1)
    epoch_widen_by(exec, KEY_OF_CALLS);
}

static bool is_gathering(const struct exec *exec) {
  const struct threads *threads = running_threads(exec);
  return threads && threads->calls.are_points && !threads->is_done;
}

// What one call leaves for another orders their threads, as a lock would.
static void hear_of_write(struct exec *exec, uint32_t key) {
  const struct piece_touch *write = last_touch(exec, key) ? last_touch(exec, key)->write : NULL;
  if (!write)
    return;
  move_hear_of(exec, write->move, write->move->ordinal);
  for (const struct piece_touch *count = write->counts; count; count = count->previous)
    move_hear_of(exec, count->move, count->move->ordinal);
}

static void add_touch(struct exec *exec, uint64_t origin, uint64_t place, unsigned bit) {
  uint32_t key = key_of(exec, origin, place, TOUCH_WORD);
  struct system_calls *calls = calls_of(exec);
  if (!calls->open.root)
    calls->first_step = lineage_length(exec->state);
  calls->has_varied |= calls->first_step != lineage_length(exec->state);
  uintptr_t bits = (uintptr_t)tree_get(&calls->open, key);
  if (bits >> 1 & bit)
    return;
  *tree_own(exec->pool, &calls->open, key) = (void *)(bits | bit << 1 | 1);
  if (bit == SEEN_READ || bit <= 1U << KERNEL_READS)
    hear_of_write(exec, key);
}

bool builtin_touch(struct exec *exec) {
  struct value address = exec_argument(exec, 0);
  uint64_t number = concrete_argument(exec, 1), kind = concrete_argument(exec, 2);
  const struct object *object = memory_find(&exec->state->memory, value_origin(address));
  if (is_gathering(exec))
    add_touch(exec, object->origin,
              number * LARGEST_RECORD + (address.bits - object->address) / WORD_BYTES, 1U << kind);
  return true;
}

bool footprint_takes_access(struct exec *exec, const struct access *access, struct value size,
                            bool writes) {
  const struct object *object = access->object;
  if (!calls_of(exec)->are_points || object->sharing < SHARING_KERNEL)
    return false;
  if (object->sharing == SHARING_UNTRACKED || !object->size)
    return true;
  bool is_vague = value_is_term(access->offset) || value_is_term(size);
  uint64_t first = is_vague ? 0 : access->offset.bits,
           end = is_vague ? object->size : first + size.bits;
  if (object->size > LARGEST_RECORD)
    first = 0, end = 1;
  for (uint64_t word = first / WORD_BYTES; word * WORD_BYTES < end; word++)
    add_touch(exec, object->origin, word, writes ? SEEN_WRITE : SEEN_READ);
  return true;
}

static enum kernel_touch kind_of(uintptr_t leaf) {
  unsigned bits = (unsigned)(leaf >> 1), declared = bits % SEEN_READ;
  return declared ? 31 - __builtin_clz(declared) : bits & SEEN_WRITE ? KERNEL_WRITES : KERNEL_READS;
}

// Empties the open touches into one, whose links are yet to be set.
static struct footprint *gather(struct exec *exec) {
  VECTOR(struct piece_touch) touches = {0};
  struct tree *open = &calls_of(exec)->open;
  unsigned finds = 0;
  bool hurries = false;
  for (uint64_t key = 0; open->root && (key = tree_next(open, key)) != UINT64_MAX; key++)
    if (tree_get(open, key)) {
      VECTOR_PUSH(touches, (struct piece_touch){.key = (uint32_t)key,
                                                .kind = kind_of((uintptr_t)tree_get(open, key))});
      finds += VECTOR_LAST(touches).kind == KERNEL_FINDS;
      if (VECTOR_LAST(touches).kind == KERNEL_HURRIES)
        hurries = true, touches.count--;
    }
  struct footprint *footprint = pool_take(exec->pool, footprint_size((uint32_t)touches.count));
  *footprint = (struct footprint){.references = 1};
  VECTOR_EACH (touch, touches) {
    if (touch->kind <= KERNEL_FINDS)
      touch->kind =
          hurries || (touch->kind == KERNEL_FINDS && finds > 1) ? KERNEL_READS : KERNEL_AWAITS;
    footprint->touches[footprint->count++] = *touch;
  }
  VECTOR_FREE(touches);
  tree_release(exec->pool, *open, NULL);
  *open = (struct tree){0};
  return footprint;
}

// An earlier move that the running one conflicts with, and is not yet ordered after.
struct conflict {
  const struct move *move;
  bool is_awaited; // the running one could not have come first
};

struct ordering {
  const struct move *own;
  const struct piece_touch *counts; // of the piece that it empties
  VECTOR(struct conflict) conflicts;
};

static bool precedes(const struct move *earlier, const struct move *later) {
  return move_time(later, CLOCK_ORDER, earlier->thread) >= earlier->ordinal;
}

static void add_conflict(struct ordering *ordering, struct conflict conflict) {
  if (precedes(conflict.move, ordering->own))
    return;
  // Those who counted down before it could as well have been the last.
  for (const struct piece_touch *count = ordering->counts; count; count = count->previous)
    if (precedes(conflict.move, count->move))
      return;
  VECTOR_EACH (known, ordering->conflicts)
    if (known->move == conflict.move) {
      known->is_awaited |= conflict.is_awaited;
      return;
    }
  VECTOR_PUSH(ordering->conflicts, conflict);
}

static void follow_piece(struct exec *exec, struct ordering *ordering,
                         const struct piece_touch *own) {
  const struct piece_touch *last = last_touch(exec, own->key);
  if (!last || own->kind >= KERNEL_COUNTS)
    return;
  if (own->kind == KERNEL_SHOWS) {
    if (!precedes(last->move, ordering->own))
      threads_show_schedule(exec);
    return;
  }
  for (const struct piece_touch *read = last; touch_writes(own) && read != last->write;
       read = read->previous)
    add_conflict(ordering, (struct conflict){.move = read->move});
  if (!last->write)
    return;
  struct conflict conflict = {last->write->move, own->kind == KERNEL_AWAITS};
  add_conflict(ordering, conflict);
  for (const struct piece_touch *count = last->write->counts; count; count = count->previous) {
    conflict.move = count->move;
    add_conflict(ordering, conflict);
  }
}

// A move that comes before another of the conflicts is flipped once that one is. But what a call
// waits for may depend on a rival: ahead of that, it would have taken what the rival took.
static bool is_race(const struct ordering *ordering, const struct conflict *conflict) {
  VECTOR_EACH (other, ordering->conflicts)
    if (other != conflict && !other->is_awaited && precedes(conflict->move, other->move))
      return false;
  return !conflict->is_awaited;
}

static void order_and_flip(struct exec *exec, struct ordering *ordering, uint32_t *order) {
  clock_join(order, ordering->own, CLOCK_ORDER);
  VECTOR_EACH (conflict, ordering->conflicts)
    clock_join(order, conflict->move, CLOCK_ORDER);
  VECTOR_EACH (conflict, ordering->conflicts)
    if (is_race(ordering, conflict)) {
      threads_show_schedule(exec);
      if (conflict->move->length > calls_of(exec)->settled)
        flip_running(exec, conflict->move, order);
    }
}

static void record(struct exec *exec, const struct ordering *ordering, struct piece_touch *touch) {
  touch->previous = last_touch(exec, touch->key);
  if (touch->previous &&
      (touch->previous->kind >= KERNEL_COUNTS) != (touch->kind >= KERNEL_COUNTS)) {
    if (touch->kind < KERNEL_COUNTS) // a look at a count of references orders nothing
      return;
    touch->previous = NULL;
  }
  touch->write = touch_writes(touch) ? touch : touch->previous ? touch->previous->write : NULL;
  touch->counts = ordering->counts;
  *tree_own(exec->pool, &calls_of(exec)->latest, touch->key) = (void *)((uintptr_t)touch | 1);
}

// A thread that sleeps at this point in other schedules is woken only by what meets its footprint.
static void foresee(struct exec *exec, const struct move *move) {
  struct backtrack_point *point = move->backtrack_point;
  if (point && !tree_get(&point->foreseen, move->thread))
    tree_retain(*tree_own(exec->pool, &point->foreseen, move->thread) = move->footprint);
}

void footprint_close(struct exec *exec, bool waits) {
  struct member *member = running_member(exec);
  if (!member->move || (!member->move->is_call && !calls_of(exec)->open.root))
    return;
  bool is_call = member->move->is_call;
  if (!member->stays_blind)
    note_reaping_seen(exec);
  member->stays_blind = false;
  struct footprint *footprint = gather(exec);
  struct piece_touch *end = footprint->touches + footprint->count;
  struct ordering ordering = {.own = member->move};
  for (const struct piece_touch *touch = footprint->touches; touch != end; touch++)
    if (touch->kind == KERNEL_EMPTIES && !ordering.counts)
      ordering.counts = last_touch(exec, touch->key);
  if (member->wakers == 1)
    add_conflict(&ordering, (struct conflict){.move = member->waker, .is_awaited = true});
  member->wakers = 0;
  for (const struct piece_touch *touch = footprint->touches; touch != end; touch++)
    follow_piece(exec, &ordering, touch);
  uint32_t order[MOST_THREADS] = {0};
  order_and_flip(exec, &ordering, order);
  struct move *move = move_revise(exec, order);
  move->footprint = footprint;
  for (struct piece_touch *touch = footprint->touches; touch != end; touch++) {
    touch->move = move;
    if (!waits || touch->kind > KERNEL_READS)
      record(exec, &ordering, touch);
  }
  if (is_call && !calls_of(exec)->has_varied && !exec->state->ending)
    foresee(exec, move);
  calls_of(exec)->has_varied = false;
  wake_for(exec, move, waits);
  VECTOR_FREE(ordering.conflicts);
}

// What follows gets a time of its own, so that the call's accesses come before all that it causes.
bool builtin_end_call(struct exec *exec) {
  if (is_gathering(exec))
    move_make_fence(exec);
  return true;
}

static bool changes(const struct piece_touch *touch) { return touch->kind >= KERNEL_WRITES; }

bool footprints_meet(const struct footprint *own, const struct footprint *other, bool either_way) {
  for (uint32_t i = 0, j = 0; i < own->count && j < other->count;) {
    const struct piece_touch *a = &own->touches[i], *b = &other->touches[j];
    if (a->key == b->key && (changes(a) || (either_way && changes(b))))
      return true;
    i += a->key <= b->key;
    j += b->key <= a->key;
  }
  return false;
}
