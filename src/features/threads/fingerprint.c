// A digest of all that decides what a threaded state does next: its threads, its path condition,
// and how its memory differs from that at the start of its epoch.
//
// The address of a newer object depends on the schedule. So those objects are numbered in the order
// in which the digest meets them, and a pointer to one is that number and an offset.
#include "features/threads/fingerprint.h"

#include "exec/compare.h"

#include <string.h>

static void add(struct fingerprint *print, uint64_t word) {
  print->digest = digest_add(print->digest, word);
}

static void add_term(struct fingerprint *print, term_t term) {
  add(print, term ? term_digest(print->exec->terms, &print->exec->lineages.digests, term) : 0);
}

static const struct memory *first_memory(const struct fingerprint *print) {
  return &running_threads(print->exec)->epoch->root->state->memory;
}

static uint64_t identity_of(uint64_t origin) { return origin & width_mask(IDENTITY_BITS); }

// A number is less than any identity.
uint64_t fingerprint_name(const struct fingerprint *print, uint64_t origin) {
  uint64_t number = map_get(&print->names, identity_of(origin)),
           own = map_get(&print->own_objects, identity_of(origin));
  if (own)
    return digest_add(own / MOST_THREADS, print->positions[own % MOST_THREADS]) | 1;
  if (number)
    return number;
  return print->uses_addresses || memory_find(first_memory(print), origin) ? identity_of(origin)
                                                                           : 0;
}

// Returns the object, if it is known by its number and so its address does not matter.
static const struct object *add_name(struct fingerprint *print, uint64_t origin) {
  uint64_t own =
      origin_names_object(origin) ? map_get(&print->own_objects, identity_of(origin)) : 0;
  if (own && own % MOST_THREADS == print->member) {
    add(print, digest_add(own / MOST_THREADS, origin - identity_of(origin)));
    return memory_find(&print->exec->state->memory, origin);
  }
  if (own || !origin_names_object(origin) || memory_find(first_memory(print), origin) ||
      (print->is_of_thread && !map_find(&print->names, identity_of(origin)))) {
    print->uses_addresses |= origin == ORIGIN_MIXED;
    add(print, origin);
    return NULL;
  }
  const struct object *object = memory_find(&print->exec->state->memory, origin);
  uint64_t *number = map_slot(&print->names, identity_of(origin));
  if (!*number) {
    *number = print->names.count;
    print->is_incomplete |= origin_names_object(*number);
    if (object && !object->dead)
      VECTOR_PUSH(print->named, object);
  }
  add(print, origin - identity_of(origin) + *number);
  add(print, origin_zone(origin) + (object && !object->dead ? 0 : ZONE_COUNT));
  return object;
}

static void add_value(struct fingerprint *print, struct value value) {
  const struct object *object = value.tag ? add_name(print, value_origin(value)) : NULL;
  if (!value_is_term(value)) {
    add(print, value.bits - (object ? object->address : 0));
    return;
  }
  add(print, (object ? object->address : 0) | (value.tag - value_origin(value)));
  add_term(print, value.term);
  if (value.tag & TAG_POISON)
    add(print, value.shadow);
  else
    add_term(print, value.shadow);
}

static void add_frames(struct fingerprint *print, const struct thread *thread) {
  struct exec *exec = print->exec;
  const struct instruction *next = thread->next;
  for (const struct frame *frame = thread->frame; frame;
       next = frame->call, frame = frame->caller) {
    struct live live = live_in_frame(exec, frame, next, frame != thread->frame);
    add(print, (uint64_t)live.next << 32 | frame->stack_bytes);
    add(print, frame->caller || !print->member ? frame->serial : 0);
    add_name(print, frame->objects);
    for (uint32_t i = 0; i < frame->function->registers; i++) {
      if (live_has(exec, &live, i) ||
          (frame->registers[i].tag && register_root(exec, frame, &live, i))) {
        add(print, i);
        add_value(print, frame->registers[i]);
      }
    }
    print->work += frame->function->registers;
  }
}

// The points from which a later one may prove to be a spin; see start_of_spin.
static void add_spin_history(struct fingerprint *print, const struct member *member) {
  const struct move *move = member->ordinal && !member->has_changed ? member->move : NULL;
  int32_t held = member->held;
  for (unsigned i = 0; move && i < LONGEST_CYCLE; i++) {
    if (move->digest && move->held <= held) {
      add(print, move->digest + 2 * i + (move->ordinal <= member->spurious_ordinal));
      add(print, member->digest + (uint64_t)(member->held - move->held));
    }
    held = move->held < held ? move->held : held;
    move = move->follows_change ? NULL : move->own_earlier;
  }
}

static const struct thread *thread_of(const struct exec *exec, uint32_t number) {
  const struct threads *threads = running_threads(exec);
  return number == threads->current ? exec->thread : &threads->members[number].parked;
}

static void add_member(struct fingerprint *print, uint32_t number) {
  const struct member *member = &running_threads(print->exec)->members[number];
  add(print, member->status | (uint64_t)member->creation_path << 32);
  if (member->status == STATUS_ENDED)
    return;
  print->is_incomplete |= member->is_isolated;
  add(print, member->has_changed | member->has_deadline << 1 | !member->fence << 2 |
                 (uint64_t)member->operation.flags << 32);
  add(print, member->spurious_digest + member->is_cancelled);
  add(print, print->anonymous & thread_bit(number) ? member->own_data | 1 : 0);
  print->member = number;
  add_frames(print, thread_of(print->exec, number));
  print->member = MOST_THREADS;
  add_spin_history(print, member);
}

static const struct object *local_in(const struct fingerprint *print, const void *slot) {
  return tree_get(&print->exec->state->memory.zones[ZONE_STATIC].objects, (uintptr_t)slot >> 1);
}

static bool add_local(void *context, void *slot, void *none, uint64_t index) {
  (void)none;
  struct fingerprint *print = context;
  if (running_threads(print->exec)->members[index % MOST_THREADS].status != STATUS_ENDED &&
      !(print->anonymous & thread_bit(index % MOST_THREADS))) {
    add(print, index);
    add_name(print, local_in(print, slot)->origin);
  }
  return true;
}

static void add_byte(struct fingerprint *print, const struct page *page, uint32_t byte) {
  uint8_t state = page_states(page)[byte];
  add(print, state << 8 | (state & BYTE_TERM ? 0 : page->bytes[byte]));
  if (state & BYTE_TERM) {
    add_term(print, page->cells[byte].term);
    add_term(print, page->cells[byte].unset);
  }
  if ((state & BYTE_MIXED) == BYTE_FIRST)
    add_name(print, page->origins[byte / ORIGIN_GRAIN]);
  print->uses_addresses |= state & BYTE_MIXED;
}

static uint64_t word_at(const uint8_t *bytes, uint32_t count) {
  uint64_t word = 0;
  if (count == sizeof word)
    memcpy(&word, bytes, sizeof word);
  else
    memcpy(&word, bytes, count);
  return word;
}

struct versions {
  struct fingerprint *print;
  const struct object *now, *first;
};

// Only the words that differ count, so one that was changed back is as one that never was.
static bool add_page(void *context, void *a, void *b, uint64_t index) {
  (void)a, (void)b;
  const struct versions *versions = context;
  struct fingerprint *print = versions->print;
  const struct pager *pager = &print->exec->pager;
  uint64_t start = index << PAGE_BITS, size = versions->now->size;
  const struct page *page = page_stored(pager, versions->now, start),
                    *first = page_stored(pager, versions->first, start);
  uint32_t end = (uint32_t)min_u64(size - min_u64(start, size), PAGE_BYTES),
           step = pager->pointer_bytes;
  for (uint32_t at = 0; at < end; at += step) {
    uint32_t count = (uint32_t)min_u64(step, end - at);
    uint64_t states = word_at(page_states(page) + at, count),
             bits = word_at(page->bytes + at, count);
    VECTOR_EACH (condition, print->conditions)
      if (condition->offset == start + at && condition->origin == versions->now->origin)
        bits &= ~print->anonymous;
    bool is_plain = !(states & ~(BYTE_UNSET * EVERY_BYTE)),
         is_pointer = states == (POINTER_STATES & width_mask(8 * step));
    bool is_same = (is_plain || is_pointer) && states == word_at(page_states(first) + at, count) &&
                   bits == word_at(first->bytes + at, count) &&
                   (is_plain || page_bytes_are_same(page, at, first, at));
    if (!is_plain && !is_pointer) {
      is_same = true;
      for (uint32_t byte = at; byte < at + count; byte++)
        is_same &= page_bytes_are_same(page, byte, first, byte);
    }
    if (is_same)
      continue;
    add(print, digest_add(start + at, states));
    if (is_plain || is_pointer)
      add_value(print, value_pointer(bits, is_pointer ? page->origins[at / ORIGIN_GRAIN] : 0));
    for (uint32_t byte = at; !is_plain && !is_pointer && byte < at + count; byte++)
      add_byte(print, page, byte);
  }
  print->work += end / step;
  return true;
}

static uint64_t shape_of(const struct object *object) {
  return (uint64_t)object->maker << 40 | (uint64_t)object->marks << 8 | object->zeroed |
         object->read_only << 1 | object->is_no_root << 2 | object->is_guarded << 3 |
         !object->page_table << 4;
}

static void add_new_object(struct fingerprint *print, const struct object *object) {
  enum zone zone = origin_zone(object->origin);
  print->is_incomplete |= object_has_chain(object);
  add(print, shape_of(object));
  add(print, object->size);
  add(print, object->least_size);
  add_term(print, object->size_term);
  if (zone == ZONE_HEAP)
    add(print, object->call_path);
  else
    add_name(print, object->previous);
  // Plain numbers stand for these, such as the mark of a stack that has an array of varying length.
  if (object->fixed || object->is_mapping || (zone == ZONE_STACK && !object->is_scoped))
    add(print, digest_add(object->origin, object->address));
  const struct object empty = {.zeroed = object->zeroed};
  tree_compare(&object->pages, &empty.pages, add_page, &(struct versions){print, object, &empty});
}

static bool add_old_object(void *context, void *now, void *then, uint64_t slot) {
  (void)slot;
  struct fingerprint *print = context;
  const struct object *object = tree_is_block(now) ? now : NULL, *first = then;
  if (!tree_is_block(first) || first->dead)
    return true;
  if (!object || object->dead || object->origin != first->origin) {
    add(print, ~first->origin);
    return true;
  }
  print->is_incomplete |= object->size != first->size || object->size_term != first->size_term ||
                          object_has_chain(object) || object_has_chain(first);
  uint64_t before = print->digest;
  if (shape_of(object) != shape_of(first))
    add(print, shape_of(object));
  if (origin_zone(object->origin) == ZONE_STACK && object->previous != first->previous)
    add_name(print, object->previous);
  if (!print->is_incomplete)
    tree_compare(&object->pages, &first->pages, add_page, &(struct versions){print, object, first});
  if (print->digest != before)
    add(print, first->origin);
  return true;
}

static bool name_if_unreached(void *context, void *now, void *then, uint64_t slot) {
  (void)then, (void)slot;
  struct fingerprint *print = context;
  const struct object *object = now;
  if (tree_is_block(object) && !object->dead && !memory_find(first_memory(print), object->origin) &&
      !map_find(&print->names, identity_of(object->origin)) &&
      !map_find(&print->own_objects, identity_of(object->origin)))
    add_name(print, object->origin);
  print->work++;
  return true;
}

static void each_changed_object(struct fingerprint *print, leaf_comparer *visit) {
  for (enum zone zone = 0; zone < ZONE_COUNT; zone++)
    tree_compare(&print->exec->state->memory.zones[zone].objects,
                 &first_memory(print)->zones[zone].objects, visit, print);
}

static void add_memory(struct fingerprint *print) {
  size_t done = 0;
  each_changed_object(print, add_old_object);
  for (; done < print->named.count; done++)
    add_new_object(print, print->named.at[done]);
  each_changed_object(print, name_if_unreached);
  for (; done < print->named.count; done++)
    add_new_object(print, print->named.at[done]);
  for (size_t i = 0; print->uses_addresses && i < print->named.count; i++)
    add(print, digest_add(print->named.at[i]->origin, print->named.at[i]->address));
}

// The order in which the threads met their conditions makes no difference.
static void add_conditions(struct fingerprint *print) {
  struct exec *exec = print->exec;
  struct threads *threads = running_threads(exec);
  const struct lineage *last = exec->state->lineage;
  for (const struct lineage *step = last; step && step->length > threads->summed;
       step = step->parent)
    if (step->kind <= STEP_FAILS)
      threads->conditions +=
          digest_add(step->kind, term_digest(exec->terms, &exec->lineages.digests, step->value));
  threads->summed = last ? last->length : 0;
  add(print, threads->conditions);
}

// The other features' parts, where states must have the same bytes there.
static void add_parts(struct fingerprint *print) {
  const struct exec *exec = print->exec;
  for (unsigned row = 0; row < exec->features.count; row++) {
    const struct part_operations *part = &exec->features.rows[row]->part;
    const uint8_t *bytes = state_part(exec, exec->state, row);
    for (size_t at = 0; !part->agree && at < part->size; at += sizeof(uint64_t))
      add(print, word_at(bytes + at, (uint32_t)min_u64(sizeof(uint64_t), part->size - at)));
  }
}

// A thread-local variable is known by its place in the program, whenever the thread first used it.
static bool list_own_local(void *context, void *slot, void *none, uint64_t index) {
  (void)none;
  struct fingerprint *print = context;
  if (print->anonymous & thread_bit(index % MOST_THREADS))
    map_put(&print->own_objects, identity_of(local_in(print, slot)->origin), index + MOST_THREADS);
  return true;
}

// What an anonymous twin's objects hold is summed up in its `own_data`, which also says on which
// condition variable it waits. So they are left out, and so is its bit among the waiters.
// False if one is not among the waiters, as when the variable has been initialised again.
static bool list_own_objects(struct fingerprint *print) {
  struct exec *exec = print->exec;
  const struct threads *threads = running_threads(exec);
  map_clear(&print->own_objects);
  print->conditions.count = 0;
  tree_compare(&threads->locals, &(struct tree){0}, list_own_local, print);
  for (thread_set rest = print->anonymous; rest; rest &= rest - 1) {
    const struct member *member = &threads->members[first_thread(rest)];
    map_put(&print->own_objects, identity_of(member->record), first_thread(rest));
    if (wait_of(&member->operation) != WAIT_CONDITION)
      continue;
    struct value gate = object_read(&exec->pager, memory_find(&exec->state->memory, member->record),
                                    member->operation.offset, exec->program->pointer_bytes);
    const struct object *object = origin_names_object(value_origin(gate))
                                      ? memory_find(&exec->state->memory, value_origin(gate))
                                      : NULL;
    if (!object && !gate.bits)
      continue;
    if (!object || object->dead)
      return false;
    struct keyed_place place = {object->origin, gate.bits - object->address, true};
    struct value waiters = object_read(&exec->pager, object, place.offset, sizeof(uint32_t));
    if (waiters.tag || !(waiters.bits & rest & -rest))
      return false;
    VECTOR_PUSH(print->conditions, place);
  }
  return true;
}

static void start_digest(struct fingerprint *print, uint64_t digest, bool is_of_thread) {
  print->digest = digest;
  print->uses_addresses = print->is_incomplete = false;
  print->is_of_thread = is_of_thread;
  print->named.count = 0;
  map_clear(&print->names);
}

static uint64_t digest_of_twin(struct fingerprint *print, uint32_t number) {
  const struct exec *exec = print->exec;
  start_digest(print, 0, true);
  for (const struct frame *frame = thread_of(exec, number)->frame; frame; frame = frame->caller)
    for (uint64_t origin = frame->objects; origin; origin = VECTOR_LAST(print->named)->previous) {
      VECTOR_PUSH(print->named, memory_find(&exec->state->memory, origin));
      map_put(&print->names, identity_of(origin), print->named.count);
    }
  add_member(print, number);
  VECTOR_EACH (object, print->named)
    add_new_object(print, *object);
  add(print, print->uses_addresses ? number : 0);
  return print->digest;
}

// A variable that the program has gained since the epoch began is known by its address too.
static void update_first_memory(struct exec *exec) {
  struct memory *first = &running_threads(exec)->epoch->root->state->memory;
  if (first->globals == exec->program->globals.count)
    return;
  pager_close_all(&exec->pager);
  memory_add_globals(&exec->pager, first, exec->program);
  pager_close_all(&exec->pager);
}

void fingerprint_take(struct fingerprint *print) {
  const struct state *state = print->exec->state;
  const struct threads *threads = running_threads(print->exec);
  update_first_memory(print->exec);
  print->anonymous = anonymous_twins(print->exec);
  while (!list_own_objects(print))
    print->anonymous = 0;
  for (thread_set rest = print->anonymous; rest; rest &= rest - 1)
    print->thread_digests[first_thread(rest)] = digest_of_twin(print, first_thread(rest));
  symmetry_sort(print);
  start_digest(print, threads->epoch->name, false);
  add(print, (uint64_t)state->past.input_bytes << 32 | state->past.serials);
  add(print, (state->past.modes & ~(uint64_t)STATE_HAS_RUN) << 32 | threads->count);
  add_conditions(print);
  add_parts(print);
  add(print, threads->claimed);
  add(print, threads->identified);
  for (uint32_t i = 0; i < threads->count; i++) {
    add(print, threads->members[i].twins);
    add_member(print, print->order[i]);
  }
  tree_compare(&threads->locals, &(struct tree){0}, add_local, print);
  add_memory(print);
}
