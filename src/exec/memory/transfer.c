#include "exec/memory/transfer.h"

#include "exec/branch.h"
#include "exec/tracing/profiler.h"

enum {
  MAX_PLACES = 4096, // in one table, or changed by one store
  NEAR_PLACES = 256, // with more than this, the solver is asked whether fewer would do
};

// The offsets first, first + (1 << shift), and so on.
struct places {
  uint64_t first, count;
  unsigned shift;
};

static uint64_t place_at(const struct places *places, uint64_t index) {
  return places->first + (index << places->shift);
}

static term_t among(struct exec *exec, term_t offset, const struct places *places) {
  return term_within(exec->terms, offset, places->first, place_at(places, places->count - 1));
}

// At most `count` places from `index` on.
static struct places part_of(const struct places *places, uint64_t index, uint64_t count) {
  return (struct places){place_at(places, index), min_u64(count, places->count - index),
                         places->shift};
}

static struct places find_places(struct exec *exec, const struct access *access, uint32_t size) {
  term_t offset = access->offset.term;
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, offset);
  uint64_t model = path_evaluate(exec->solver, exec->state->path, offset);
  uint64_t last = min_u64(bounds.high, access->object->size - size);
  unsigned shift = (unsigned)__builtin_ctzll(~(bounds.zeros | bounds.ones) | UINT64_C(1) << 40);
  // The model's offset is one of the places, which settles where they start.
  uint64_t index = (model - bounds.low) >> shift;
  struct places places = {model - (index << shift), index + ((last - model) >> shift) + 1, shift};
  if (places.count > 2 * NEAR_PLACES) {
    struct places near = part_of(&places, index - min_u64(index, NEAR_PLACES), 2 * NEAR_PLACES);
    if (!may_hold(exec, term_not(exec->terms, among(exec, offset, &near)), EFFORT_MODEST))
      return near;
  }
  if (places.count > MAX_PLACES) {
    places = part_of(&places, index / MAX_PLACES * MAX_PLACES, MAX_PLACES);
    decide(exec, among(exec, offset, &places));
  }
  return places;
}

static uint8_t states_in(struct exec *exec, const struct object *object,
                         const struct places *places, uint32_t size) {
  if (places->shift < 6)
    return object_states(&exec->pager, object, places->first,
                         place_at(places, places->count - 1) - places->first + size);
  uint8_t states = 0;
  for (uint64_t i = 0; i < places->count; i++)
    states |= object_states(&exec->pager, object, place_at(places, i), size);
  return states;
}

enum column { COLUMN_TERM, COLUMN_UNSET, COLUMN_SAME_ORIGIN, COLUMN_SAME_VALUE };

// A table of one aspect of what is in each place; the last two compare it with `sample`.
static term_t table_of(struct exec *exec, const struct access *access, const struct places *places,
                       uint32_t size, enum column column, struct value sample) {
  struct terms *terms = exec->terms;
  VECTOR_RESERVE(exec->entries, places->count);
  for (uint64_t i = 0; i < places->count; i++) {
    struct value value = object_read(&exec->pager, access->object, place_at(places, i), size);
    bool same = column == COLUMN_SAME_ORIGIN ? value_origin(value) == value_origin(sample)
                                             : value.tag == sample.tag && value.bits == sample.bits;
    exec->entries.at[i] = column == COLUMN_TERM    ? value_term(terms, value, 8 * size)
                          : column == COLUMN_UNSET ? value_unset_bits(terms, value, 8 * size)
                          : same                   ? TERM_TRUE
                                                   : TERM_FALSE;
  }
  term_t index = term_with(terms, TERM_SUB, access->offset.term, places->first);
  index =
      term_extract(terms, index, places->shift, 64 - (unsigned)__builtin_clzll(places->count - 1));
  return term_table(terms, exec->entries.at, (uint32_t)places->count, index);
}

static struct value load_symbolic(struct exec *exec, const struct access *access, uint32_t size) {
  struct places places = find_places(exec, access, size);
  uint64_t model = path_evaluate(exec->solver, exec->state->path, access->offset.term);
  struct value sample = object_read(&exec->pager, access->object, model, size);
  if (places.count == 1)
    return sample;
  uint8_t states = states_in(exec, access->object, &places, size);
  // A table of constants is cheap as it is, since a condition on it becomes ranges of its index.
  bool is_costly = states & BYTE_TERM;
  if (is_costly && !ALL_AGREE(exec, keeps_choice, places.count)) {
    split(exec, access->offset.term);
    return sample;
  }
  uint64_t origin = states & BYTE_MIXED ? ORIGIN_MIXED : ORIGIN_NONE;
  if (origin && size == exec->program->pointer_bytes) {
    bool is_pointer = origin_names_object(value_origin(sample));
    decide(exec, table_of(exec, access, &places, size,
                          is_pointer ? COLUMN_SAME_VALUE : COLUMN_SAME_ORIGIN, sample));
    if (is_pointer)
      return sample;
    origin = value_origin(sample);
  }
  term_t term = table_of(exec, access, &places, size, COLUMN_TERM, sample);
  term_t unset = states & (BYTE_TERM | BYTE_UNSET)
                     ? table_of(exec, access, &places, size, COLUMN_UNSET, sample)
                     : TERM_NONE;
  profile_merge(exec, places.count);
  struct value choice = value_from(exec->terms, term, unset, origin);
  if (is_costly)
    TELL(exec, made_choice, choice, places.count);
  return choice;
}

static void pin_if_due(struct exec *exec, struct access *access, enum access_kind kind) {
  if (value_is_term(access->offset) &&
      !ALL_AGREE(exec, keeps_index, access->offset.term, access->object, kind))
    access->offset = value_word(split(exec, access->offset.term));
}

bool load(struct exec *exec, struct value pointer, uint32_t count, struct value *value) {
  struct access access;
  if (!access_check(exec, pointer, value_word(count), ACCESS_READ, &access))
    return false;
  if (access.object->is_guarded && !ALL_AGREE(exec, guarded_access, &access, count))
    return false;
  pin_if_due(exec, &access, ACCESS_READ);
  if (value_is_term(access.offset)) {
    *value = load_symbolic(exec, &access, count);
    return true;
  }
  *value = object_read(&exec->pager, access.object, access.offset.bits, count);
  if (is_unwatched(exec, access.object))
    pager_open(&exec->pager, access.object, access.offset.bits, false);
  return true;
}

static void store_symbolic(struct exec *exec, const struct access *access, uint32_t size,
                           struct value value) {
  term_t offset = access->offset.term;
  struct places places = find_places(exec, access, size);
  if (places.count > 1 && (origin_names_object(value_origin(value)) ||
                           states_in(exec, access->object, &places, size) & BYTE_MIXED ||
                           !ALL_AGREE(exec, keeps_choice, places.count)))
    places = (struct places){.first = split(exec, offset), .count = 1};
  if (places.count > 1)
    profile_merge(exec, places.count);
  struct object *object = own_object(exec, access->object);
  for (uint64_t i = 0; i < places.count; i++) {
    uint64_t place = place_at(&places, i);
    struct value now = value;
    if (places.count > 1) {
      now = value_choose(exec->terms, term_with(exec->terms, TERM_EQ, offset, place), value,
                         object_read(&exec->pager, object, place, size), 8 * size);
      TELL(exec, made_choice, now, places.count);
    }
    object_write(&exec->pager, object, place, size, now);
  }
}

bool store(struct exec *exec, struct value pointer, uint32_t count, struct value value) {
  struct access access;
  if (!access_check(exec, pointer, value_word(count), ACCESS_WRITE, &access))
    return false;
  if (access.object->is_guarded && !ALL_AGREE(exec, guarded_access, &access, count))
    return false;
  pin_if_due(exec, &access, ACCESS_WRITE);
  TELL(exec, stores, &access, count, value);
  if (value_is_term(access.offset)) {
    store_symbolic(exec, &access, count, value);
    return true;
  }
  struct object *object = own_object(exec, access.object);
  object_write(&exec->pager, object, access.offset.bits, count, value);
  if (is_unwatched(exec, object))
    pager_open(&exec->pager, object, access.offset.bits, true);
  return true;
}

struct object *guard_object(struct exec *exec, const struct object *object) {
  struct object *owned = own_object(exec, object);
  object_close_windows(&exec->pager, owned);
  owned->is_guarded = true;
  return owned;
}
