#include "features/firmware/revisits.h"

#include "exec/checks/fault.h"
#include "exec/compare.h"
#include "exec/copy.h"
#include "exec/tracing/waypoints.h"
#include "features/concolic/seeds.h"
#include "features/firmware/interrupts.h"
#include "features/threads/threads.h"
#include "solver/two_paths.h"

enum {
  MOST_KEPT = 1 << 16,
  MOST_COMPARED = 32,
  MOST_HASHED_PAGES = 64,
  // An interrupt's point at which states seldom come back remembers them only in bursts.
  FIRST_CREDIT = 1 << 14,
  CREDIT_PER_HIT = 8,
  BURST = 32,
  BURST_PERIOD = 1024,
  HEADS_PER_WAIT = 8,
};

struct visit {
  struct state *state;
  uint64_t older; // the number from 1 of the visit that had the same key before, or 0
  uint64_t key;
  bool has_recurred;
};

struct revisits {
  VECTOR(struct visit) visits;
  struct map newest;  // from a key to a visit's number
  struct map balance; // from an instruction and its chain of calls to its misses, less its credit
  struct map watched; // the instructions round which all loops are
  uint64_t families;
  bool is_stale; // a state has left unfinished, and will pass its own visits again if it is rebuilt
};

// A state's part.
struct visitor {
  uint64_t family; // 0 for the states of the search. Any other meets only its own visits.
  uint32_t visits;
  uint32_t last_head, heads_left; // of the loops to look at before it next waits
  bool is_copy;                   // so it is no loss if it is released unfinished
};

static struct revisits *revisits_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_revisits);
}

static struct visitor *visitor_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_revisits);
}

// The hash leaves out which inputs a term reads.
struct hashing {
  struct exec *exec;
  uint64_t hash;
  unsigned pages;
};

static void hash_page(void *context, void *leaf, uint64_t index) {
  struct hashing *hashing = context;
  const struct page *page = leaf;
  if (hashing->pages++ >= MOST_HASHED_PAGES)
    return;
  for (uint32_t i = 0; i < page->size; i++) {
    uint64_t held = page_states(page)[i] & BYTE_TERM ? UINT8_MAX + 1 : page->bytes[i];
    if (held)
      hashing->hash = hash_u64(hashing->hash + (held << 32 | index << PAGE_BITS | i));
  }
}

static void hash_object(void *context, void *leaf, uint64_t slot) {
  (void)slot;
  struct hashing *hashing = context;
  const struct object *object = leaf;
  if (object->dead || object->read_only || object_is_systems(hashing->exec, object))
    return;
  hashing->hash = hash_u64(hashing->hash + object->origin);
  tree_visit(&object->pages, &(struct tree_visitor){hash_page, hashing, NULL});
}

static void visit_objects(const struct state *state, void (*visit)(void *, void *, uint64_t),
                          void *context) {
  for (enum zone zone = 0; zone < ZONE_COUNT; zone++)
    tree_visit(&state->memory.zones[zone].objects, &(struct tree_visitor){visit, context, NULL});
}

static uint64_t hash_state(struct exec *exec, uint64_t seed) {
  struct hashing hashing = {exec, seed, 0};
  const struct instruction *next = exec->thread->next;
  for (const struct frame *frame = exec->thread->frame; frame;
       next = frame->call, frame = frame->caller) {
    struct live live = live_in_frame(exec, frame, next, frame != exec->thread->frame);
    hashing.hash = hash_u64(hashing.hash + live.next);
    for (uint32_t i = 0; i < frame->function->registers; i++)
      if (live_has(exec, &live, i) && !value_is_term(frame->registers[i]))
        hashing.hash = hash_u64(hashing.hash + frame->registers[i].bits);
  }
  visit_objects(exec->state, hash_object, &hashing);
  return hashing.hash | 1;
}

// Two states are first compared in all but their terms, which are then listed in pairs.
static bool register_is_alike(void *context, struct frame *frame, const struct live *live,
                              uint32_t index, struct value other) {
  (void)context, (void)live;
  struct value own = frame->registers[index];
  return value_is_term(own) && own.tag == other.tag && own.shadow == other.shadow;
}

static bool page_is_alike(void *context, const struct object *own, const struct object *other,
                          uint64_t offset) {
  const struct pager *pager = context;
  if (object_has_mark(own, FEATURE_devices))
    return true;
  if (!chains_are_same(own->writes, other->writes))
    return false;
  const struct page *a = page_stored(pager, own, offset), *b = page_stored(pager, other, offset);
  for (uint32_t byte = 0; byte < min_u64(own->size - offset, PAGE_BYTES); byte++) {
    uint8_t state = page_states(a)[byte];
    if (state & BYTE_TERM && !(state & BYTE_MIXED)
            ? state != page_states(b)[byte] || a->cells[byte].unset != b->cells[byte].unset
            : !page_bytes_are_same(a, byte, b, byte))
      return false;
  }
  return true;
}

struct pairing {
  struct exec *exec;
  const struct state *earlier;
  const struct object *other; // its counterpart of the object that is being visited
  u32_vector pairs;
};

static void add_pair(struct pairing *pairing, term_t own, term_t other) {
  u32_vector *pairs = &pairing->pairs;
  if (!own || (pairs->count && pairs->at[pairs->count - 2] == own && VECTOR_LAST(*pairs) == other))
    return;
  VECTOR_PUSH(*pairs, own);
  VECTOR_PUSH(*pairs, other);
}

static void pair_values(struct pairing *pairing, struct value own, struct value other) {
  if (value_is_term(own))
    add_pair(pairing, own.term, other.term);
  if (value_has_unset(own))
    add_pair(pairing, own.shadow, own.shadow);
}

static void pair_pages(void *context, void *leaf, uint64_t index) {
  struct pairing *pairing = context;
  const struct page *page = leaf;
  const struct page *other = page_stored(&pairing->exec->pager, pairing->other, index << PAGE_BITS);
  uint64_t size = min_u64(page->size, pairing->other->size - (index << PAGE_BITS));
  for (uint32_t i = 0; page->cells && i < size; i++)
    if (page_states(page)[i] & BYTE_TERM) {
      add_pair(pairing, page->cells[i].term, other->cells[i].term);
      add_pair(pairing, page->cells[i].unset, page->cells[i].unset);
    }
}

static void pair_chain(struct pairing *pairing, const struct write *write) {
  for (; write; write = write->older) {
    add_pair(pairing, write->at.offset, write->at.offset);
    pair_values(pairing, write->value, write->value);
  }
}

static void pair_objects(void *context, void *leaf, uint64_t slot) {
  (void)slot;
  struct pairing *pairing = context;
  const struct object *object = leaf;
  if (object->dead || object_has_mark(object, FEATURE_devices))
    return;
  pairing->other = memory_find(&pairing->earlier->memory, object->origin);
  add_pair(pairing, object->size_term, object->size_term);
  pair_chain(pairing, object->writes);
  pair_chain(pairing, object->pointers);
  tree_visit(&object->pages, &(struct tree_visitor){pair_pages, pairing, NULL});
}

static void pair_frames(struct pairing *pairing) {
  struct exec *exec = pairing->exec;
  const struct instruction *next = exec->thread->next;
  for (const struct frame *frame = exec->thread->frame, *other = pairing->earlier->thread.frame;
       frame; next = frame->call, frame = frame->caller, other = other->caller) {
    struct live live = live_in_frame(exec, frame, next, frame != exec->thread->frame);
    for (uint32_t i = 0; i < frame->function->registers; i++)
      if (live_has(exec, &live, i))
        pair_values(pairing, frame->registers[i], other->registers[i]);
  }
}

static bool is_covered_by(struct exec *exec, const struct state *earlier) {
  const struct state *state = exec->state;
  if (!states_go_on_alike(exec, state, earlier) || !interrupts_cover(exec, earlier, state) ||
      !frames_agree(exec, exec->thread, state_thread(earlier), register_is_alike, NULL) ||
      !memories_agree(&state->memory, &earlier->memory, page_is_alike, &exec->pager))
    return false;
  struct pairing pairing = {.exec = exec, .earlier = earlier};
  pair_frames(&pairing);
  visit_objects(state, pair_objects, &pairing);
  bool is_covered =
      path_is_narrower_renamed(exec->solver, state->path, earlier->path, &pairing.pairs);
  VECTOR_FREE(pairing.pairs);
  return is_covered;
}

static void forget(struct exec *exec) {
  struct revisits *revisits = revisits_of(exec);
  VECTOR_EACH (visit, revisits->visits)
    exec_release(exec, visit->state);
  VECTOR_FREE(revisits->visits);
  map_free(&revisits->newest);
  revisits->is_stale = false;
}

static bool is_remembered(struct exec *exec, uint64_t key) {
  const struct revisits *revisits = revisits_of(exec);
  uint64_t number = map_get(&revisits->newest, key);
  for (unsigned i = 0; number && i < MOST_COMPARED; i++) {
    struct visit *visit = &revisits->visits.at[number - 1];
    if (is_covered_by(exec, visit->state))
      return visit->has_recurred = true;
    number = visit->older;
  }
  return false;
}

static void remember(struct revisits *revisits, struct state *state, uint64_t key) {
  VECTOR_PUSH(revisits->visits, (struct visit){state, map_get(&revisits->newest, key), key, false});
  map_put(&revisits->newest, key, revisits->visits.count);
}

// Those that have recurred since the last time stay, as far as there is room.
static void make_room(struct exec *exec) {
  struct revisits *revisits = revisits_of(exec);
  size_t count = revisits->visits.count;
  revisits->visits.count = 0;
  map_clear(&revisits->newest);
  for (size_t i = 0; i < count; i++) {
    struct visit visit = revisits->visits.at[i];
    if (visit.has_recurred && revisits->visits.count < MOST_KEPT / 2)
      remember(revisits, visit.state, visit.key);
    else
      exec_release(exec, visit.state);
  }
}

// `place` tells apart the visits that one state may make before an instruction.
static bool look_up(struct exec *exec, unsigned place) {
  struct revisits *revisits = revisits_of(exec);
  const struct state *state = exec->state;
  struct visitor *visitor = visitor_of(exec, state);
  if (state->past.script || state_is(state, STATE_PROBE | STATE_SUPPOSING) ||
      has_company(exec, state))
    return false;
  feature_listen(exec, FEATURE_revisits, true);
  if (!state_is_ordinary(state) && !visitor->family)
    visitor->family = ++revisits->families;
  int64_t *balance =
      (int64_t *)map_slot(&revisits->balance, (uint64_t)current_call_path(exec) << 32 |
                                                  exec_index(exec, exec->thread->next));
  if (revisits->is_stale)
    forget(exec);
  if (revisits->visits.count == MOST_KEPT)
    make_room(exec);
  uint64_t key = hash_state(exec, visitor->family << 8 | place);
  bool is_found = is_remembered(exec, key);
  *balance += is_found ? -CREDIT_PER_HIT : 1;
  if (!is_found && (place != WAITING_FOR_INTERRUPT || *balance < FIRST_CREDIT ||
                    visitor->visits++ % BURST_PERIOD < BURST))
    remember(revisits, exec_snapshot(exec, state, path_share(state->path)), key);
  return is_found;
}

static void watch_loops_round(struct exec *exec, const struct function *function, uint32_t inside) {
  u32_vector targets = {0};
  if ((*map_slot(&revisits_of(exec)->watched, inside))++)
    return;
  for (uint32_t i = inside; i < function->end; i++)
    flow_successors(exec->program, i, &targets);
  VECTOR_EACH (target, targets)
    if (*target <= inside)
      watch_add(exec, exec->program->code.at + *target, FEATURE_revisits);
  VECTOR_FREE(targets);
}

// Each turn of a loop gives its locals and blocks new addresses. So a state that waits while it has
// any is also looked for at the heads of the loops that it is in.
static void watch_loops(struct exec *exec) {
  bool has_objects = exec->state->memory.zones[ZONE_HEAP].used;
  const struct instruction *at = exec->thread->next;
  for (const struct frame *frame = exec->thread->frame; frame;
       at = frame->call, frame = frame->caller) {
    has_objects |= frame->objects != 0;
    if (has_objects && !frame->function->in_runtime)
      watch_loops_round(exec, frame->function, exec_index(exec, at));
  }
  visitor_of(exec, exec->state)->last_head = 0;
  visitor_of(exec, exec->state)->heads_left = has_objects ? HEADS_PER_WAIT : 0;
}

bool has_been_here(struct exec *exec, enum waiting_place place) {
  if (firmware_needs_engine(&exec->program->firmware))
    watch_loops(exec);
  return look_up(exec, place);
}

// The count is part of the place, so a loop that no longer waits is left to be found a hang.
static bool look_at_head(struct exec *exec) {
  struct visitor *visitor = visitor_of(exec, exec->state);
  uint32_t here = exec_index(exec, exec->at);
  if (!visitor->heads_left || here == visitor->last_head ||
      !is_watched_by(exec, FEATURE_revisits) || seeding_of(exec, exec->state)->given)
    return true;
  visitor->last_head = here;
  return !look_up(exec, WAITING_PLACES + --visitor->heads_left) || end_waiting(exec);
}

bool drop_as_covered(struct exec *exec) {
  stand_apart(exec);
  lineage_spoil(exec->state->lineage);
  return exec_end(exec, ENDING_DROPPED);
}

bool end_waiting(struct exec *exec) {
  const struct state *state = exec->state;
  drop_as_covered(exec);
  exec->counters->waits_ended++;
  bool is_path = seeding_of(exec, state)->given || state_is(state, STATE_HAS_STRAYS) ||
                 coverage_needs_test(exec, state);
  return is_path && exec_end(exec, ENDING_IDLE);
}

static void copy_part(struct exec *exec, struct state *copy, struct state *original,
                      enum copy_kind kind) {
  (void)original;
  if (kind != COPY_FORK)
    *visitor_of(exec, copy) = (struct visitor){.is_copy = true};
}

static void release_part(struct exec *exec, struct state *state) {
  revisits_of(exec)->is_stale |= !state->ending && !visitor_of(exec, state)->is_copy;
}

static void mark_own(struct exec *exec, struct map *seen) {
  VECTOR_EACH (visit, revisits_of(exec)->visits)
    exec_mark(exec, seen, visit->state);
}

static void free_own(struct exec *exec) {
  map_free(&revisits_of(exec)->balance);
  map_free(&revisits_of(exec)->watched);
}

const struct feature revisits_feature = {
    .name = "revisits",
    .size = sizeof(struct revisits),
    .free = free_own,
    .mark = mark_own,
    .shrink = forget,
    .part = {sizeof(struct visitor), copy_part, release_part, .agree = parts_always_agree},
    .on.arrives = look_at_head,
};
