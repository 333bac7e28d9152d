#include "exec/memory/transfer.h"

#include "exec/branch.h"
#include "exec/memory/symbolic/places.h"
#include "exec/memory/symbolic/pointers.h"
#include "exec/tracing/profiler.h"

// Up to this many places, a store makes each of them conditional.
enum { FEW_PLACES = 2 };

static struct value select_stored(struct exec *exec, const struct contents *contents,
                                  const struct position *at, struct value sample) {
  uint64_t origin = contents->states & BYTE_MIXED ? ORIGIN_MIXED : ORIGIN_NONE;
  if (origin && at->size == exec->program->pointer_bytes) {
    bool is_pointer = origin_names_object(value_origin(sample));
    decide(exec, contents_select(exec, contents, at,
                                 is_pointer ? COLUMN_SAME_VALUE : COLUMN_SAME_ORIGIN, sample));
    if (is_pointer)
      return sample;
    origin = value_origin(sample);
  }
  term_t term = contents_select(exec, contents, at, COLUMN_TERM, sample);
  term_t unset = contents->states & BYTE_TERM
                     ? contents_select(exec, contents, at, COLUMN_UNSET, sample)
                     : TERM_NONE;
  profile_merge(exec, at->places.count);
  return value_from(exec->terms, term, unset, origin);
}

static bool has_symbolic_runs(const struct exec *exec, const struct contents *contents) {
  VECTOR_EACH (run, contents->runs)
    if (value_is_term(run->value) && !term_is_constant(exec->terms, run->value.term))
      return true;
  return false;
}

// The path may have settled whether the read meets a write. If not, the state may fork on it.
static term_t resolve(void *context, term_t condition) {
  struct exec *exec = context;
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, condition);
  if (bounds.low == bounds.high)
    return bounds.low ? TERM_TRUE : TERM_FALSE;
  TELL(exec, may_alias, &condition);
  return condition;
}

static struct value read_pages(struct exec *exec, const struct object *object,
                               struct position *at) {
  struct pager *pager = &exec->pager;
  uint64_t model = path_evaluate(exec->solver, exec->state->path, at->offset);
  struct value value = object_read_stored(pager, object, model, at->size);
  struct contents contents = {0};
  while (at->places.count > 1 && !contents_read(exec, object, at, &contents))
    limit_places(exec, at);
  // A table of constants is cheap as it is, since a condition on it becomes ranges of its index.
  bool is_costly = has_symbolic_runs(exec, &contents);
  if (is_costly && !ALL_AGREE(exec, keeps_choice, at->offset, at->places.count))
    *at = object_position(pager, split(exec, at->offset), at->size);
  touch_places(exec, object, at);
  if (at->places.count > 1) {
    value = select_stored(exec, &contents, at, value);
    if (is_costly)
      TELL(exec, made_choice, value, at->places.count);
  }
  VECTOR_FREE(contents.runs);
  return value;
}

struct value load_checked(struct exec *exec, const struct object *object, struct position at) {
  if (at.places.count == 1)
    at = object_position(&exec->pager, at.places.first, at.size);
  struct value stored = read_pages(exec, object, &at);
  if (!object->writes)
    return stored;
  return chain_read(&exec->pager, object->writes, &at, stored, &(struct resolver){resolve, exec});
}

static void pin_if_due(struct exec *exec, struct access *access, enum access_kind kind) {
  if (value_is_term(access->offset) &&
      !ALL_AGREE(exec, keeps_index, access->offset.term, access->object, kind))
    access->offset = value_word(split(exec, access->offset.term));
}

bool load(struct exec *exec, struct value pointer, uint32_t count, struct value *value) {
  struct access access;
  if (!access_check_value(exec, pointer, value_word(count), ACCESS_READ, &access))
    return false;
  if (UNLIKELY(access.object->pointers) && pointers_meet(exec, &access, count, ACCESS_READ, value))
    return true;
  if (access.object->is_guarded && !ALL_AGREE(exec, guarded_access, &access, count))
    return false;
  pin_if_due(exec, &access, ACCESS_READ);
  if (value_is_term(access.offset) ||
      (access.object->writes && chain_reaches(access.object->writes, access.offset.bits, count))) {
    *value = load_checked(exec, access.object, find_position(exec, &access, count));
    return true;
  }
  *value = object_read(&exec->pager, access.object, access.offset.bits, count);
  if (is_unwatched(exec, access.object))
    pager_open(&exec->pager, access.object, access.offset.bits, false);
  return true;
}

static void store_conditionally(struct exec *exec, struct object *object, const struct position *at,
                                struct value value) {
  for (uint64_t i = 0; i < at->places.count; i++) {
    uint64_t place = place_at(&at->places, i);
    struct value now =
        value_choose(exec->terms, term_with(exec->terms, TERM_EQ, at->offset, place), value,
                     object_read(&exec->pager, object, place, at->size), 8 * at->size);
    TELL(exec, made_choice, now, at->places.count);
    object_write(&exec->pager, object, place, at->size, now);
  }
}

// A link of the chain holds no origin, and no more than a cell.
static bool fits_chain(const struct position *at, struct value value) {
  return !value_origin(value) && at->size <= CELL_MAX_BYTES;
}

void store_checked(struct exec *exec, struct object *object, const struct position *at,
                   struct value value) {
  if (at->places.count == 1) {
    object_write(&exec->pager, object, at->places.first, at->size, value);
    return;
  }
  profile_merge(exec, at->places.count);
  if (at->places.count <= FEW_PLACES || !fits_chain(at, value)) {
    store_conditionally(exec, object, at, value);
    return;
  }
  touch_places(exec, object, at);
  chain_write(&exec->pager, object, at, value);
}

// Forks on whether the store lands on part of a pointer.
static bool lands_on_pointer(struct exec *exec, const struct object *object,
                             const struct position *at) {
  struct contents contents;
  if (!contents_read(exec, object, at, &contents))
    return true;
  term_t misses = contents_select(exec, &contents, at, COLUMN_SAME_ORIGIN, value_word(0));
  VECTOR_FREE(contents.runs);
  touch_places(exec, object, at);
  return !decide(exec, misses);
}

static bool must_pin(struct exec *exec, const struct object *object, const struct position *at,
                     struct value value) {
  bool is_pointer = origin_names_object(value_origin(value));
  if (is_pointer && (at->places.count <= FEW_PLACES || !pointers_may_keep(exec, object, at)))
    return true;
  bool is_conditional = !is_pointer && (at->places.count <= FEW_PLACES || !fits_chain(at, value));
  if (object_has_origins(object, at->places.first, position_end(at) - at->places.first) &&
      (is_conditional || lands_on_pointer(exec, object, at)))
    return true;
  return !is_pointer && is_conditional &&
         !ALL_AGREE(exec, keeps_choice, at->offset, at->places.count);
}

static void store_symbolic(struct exec *exec, const struct access *access, uint32_t size,
                           struct value value) {
  struct position at = find_position(exec, access, size);
  bool is_pointer = origin_names_object(value_origin(value));
  if (!is_pointer && !fits_chain(&at, value))
    limit_places(exec, &at);
  if (at.places.count > 1 && must_pin(exec, access->object, &at, value))
    at = object_position(&exec->pager, split(exec, at.offset), size);
  struct object *object = own_object(exec, access->object);
  if (is_pointer && at.places.count > 1)
    pointers_add(exec, object, &at, value);
  else
    store_checked(exec, object, &at, value);
}

bool store(struct exec *exec, struct value pointer, uint32_t count, struct value value) {
  struct access access;
  if (!access_check_value(exec, pointer, value_word(count), ACCESS_WRITE, &access))
    return false;
  if (UNLIKELY(access.object->pointers))
    pointers_meet(exec, &access, count, ACCESS_WRITE, &(struct value){0});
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
