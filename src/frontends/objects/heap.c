// Makes objects, and collects them when the heap's window would otherwise have to grow.
#include "exec/checks/fault.h"
#include "exec/memory/concrete.h"
#include "frontends/objects/objects.h"

_Static_assert(+HEADER_BYTES == OBJECT_HEADER_BYTES, "the engine knows its size");

enum { LEAST_COLLECTED_WINDOW = 1 << 15, LARGE_ARRAY = 1 << 26 };

static struct zone_table *heap_of(struct exec *exec) {
  return &exec->state->memory.zones[ZONE_HEAP];
}

static bool is_collection_due(struct exec *exec) {
  const struct zone_table *heap = heap_of(exec);
  return heap->window >= LEAST_COLLECTED_WINDOW && 2 * (heap->used + 2) > heap->window;
}

// The window grows if much is alive, so that collections cost a share of the allocations.
static bool make_room(struct exec *exec) {
  struct zone_table *heap = heap_of(exec);
  if (!is_collection_due(exec))
    return true;
  collect_garbage(exec);
  if (4 * heap->used > heap->window && heap->window < SLOT_LIMIT)
    heap->window *= 2;
  return 8 * heap->used < 3 * heap->window ||
         lose(exec, LOSS_UNSUPPORTED, "more than 1.5 million living objects");
}

static struct object *allocate(struct exec *exec, uint32_t type, uint64_t size, uint32_t site) {
  struct object *object =
      memory_allocate(&exec->pager, &exec->state->memory, ZONE_HEAP, site, size, 1);
  if (!object)
    return NULL;
  object->zeroed = object->has_header = true;
  TELL(exec, object_made, object);
  if (size <= PAGE_BYTES && memory_is_unobserved(exec)) {
    object_open_new(&exec->pager, object);
    window_write(&exec->pager, pager_window(&exec->pager, object->address),
                 object->address + HEADER_TYPE, 4, value_word(type));
  } else {
    object_write(&exec->pager, object, HEADER_TYPE, 4, value_word(type));
  }
  return object;
}

static struct object *allocate_or_lose(struct exec *exec, uint32_t type, uint64_t size,
                                       uint32_t site) {
  if (!make_room(exec))
    return NULL;
  struct object *object = allocate(exec, type, size, site >> SITE_BITS ? 0 : site);
  if (!object)
    lose(exec, LOSS_UNSUPPORTED, "more objects than the address space holds");
  return object;
}

struct object *object_new(struct exec *exec, const struct type *type) {
  struct object *object = allocate_or_lose(exec, type->number, type->size,
                                           type->is_exception ? user_location(exec) : 0);
  if (object && type->is_exception)
    object->call_path = child_path(exec, current_call_path(exec), exec_index(exec, exec->at));
  return object;
}

struct object *array_new(struct exec *exec, const struct type *type, struct value length,
                         uint64_t room) {
  struct object *array =
      allocate_or_lose(exec, type->number, HEADER_BYTES + (room << type->element->shift), 0);
  if (array)
    object_write(&exec->pager, array, HEADER_LENGTH, 4, length);
  return array;
}

const struct object *object_referred(struct exec *exec, struct value reference) {
  return origin_names_object(value_origin(reference)) ? find_object(exec, value_origin(reference))
                                                      : NULL;
}

struct type *object_type(struct exec *exec, const struct object *object) {
  return type_numbered(exec->program->types,
                       (uint32_t)object_read(&exec->pager, object, HEADER_TYPE, 4).bits);
}

struct bounds value_bounds(struct exec *exec, struct value value) {
  return value_is_term(value) ? solver_bounds(exec->solver, exec->state->path, value.term)
                              : (struct bounds){.low = value.bits, .high = value.bits};
}

static bool may_allocate_concretely(struct exec *exec) {
  return exec->pool->bytes <= exec->most_bytes && memory_is_unobserved(exec) &&
         !is_collection_due(exec);
}

bool concrete_new_object(struct exec *exec, const struct value *arguments, struct value *result) {
  const struct type *type = type_numbered(exec->program->types, (uint32_t)arguments[0].bits);
  const struct object *object = !type->is_exception && may_allocate_concretely(exec)
                                    ? allocate(exec, type->number, type->size, 0)
                                    : NULL;
  if (object)
    *result = object_reference(object);
  return object;
}

bool builtin_new_object(struct exec *exec) {
  const struct object *object =
      object_new(exec, type_numbered(exec->program->types, (uint32_t)concrete_argument(exec, 0)));
  return object && give(exec, object_reference(object));
}

bool concrete_new_array(struct exec *exec, const struct value *arguments, struct value *result) {
  const struct type *type = type_numbered(exec->program->types, (uint32_t)arguments[0].bits);
  uint64_t bytes = arguments[1].bits << type->element->shift;
  struct object *array = bytes < LARGE_ARRAY && may_allocate_concretely(exec)
                             ? allocate(exec, type->number, HEADER_BYTES + bytes, 0)
                             : NULL;
  if (!array)
    return false;
  *result = object_reference(array);
  struct value length = value_pointer(array->address + HEADER_LENGTH, array->origin);
  if (!store_concretely(exec, length, 4, arguments[1]))
    object_write(&exec->pager, array, HEADER_LENGTH, 4, arguments[1]);
  return true;
}

// A test's arrays are small if they can be, since a real heap has a limit.
static void note_size(struct exec *exec, term_t length, uint64_t most, unsigned shift) {
  static const uint64_t preferred[] = {LARGE_ARRAY >> 3, 1 << 8};
  for (size_t i = 0; i < COUNT_OF(preferred) && most >= preferred[i]; i++)
    state_log(exec->pool, exec->state,
              (struct log_entry){.kind = LOGGED_PREFERENCE,
                                 .term = term_with(exec->terms, TERM_ULT, length, preferred[i])});
  if (most << shift >= LARGE_ARRAY)
    note_unpredictable(
        exec, term_not(exec->terms, term_with(exec->terms, TERM_ULT, length, LARGE_ARRAY >> shift)),
        "it makes an array of 64 MB or more");
}

bool builtin_new_array(struct exec *exec) {
  const struct type *type =
      type_numbered(exec->program->types, (uint32_t)concrete_argument(exec, 0));
  struct value length = exec_argument(exec, 1);
  uint64_t most = min_u64(value_bounds(exec, length).high, INT32_MAX);
  const struct object *array = array_new(exec, type, length, most);
  if (array)
    note_size(exec, value_term(exec->terms, length, 32), most, type->element->shift);
  return array && give(exec, object_reference(array));
}

bool builtin_duplicate(struct exec *exec) {
  struct value reference = exec_argument(exec, 0);
  struct access access;
  uint64_t size = object_referred(exec, reference)->size;
  if (!access_check(exec, reference, value_word(size), ACCESS_READ, &access))
    return false;
  struct object *copy = allocate_or_lose(exec, object_type(exec, access.object)->number, size, 0);
  if (!copy)
    return false;
  object_close_windows(&exec->pager, copy);
  object_drop_pages(&exec->pager, copy);
  const struct object *original = object_referred(exec, reference);
  pager_touch(&exec->pager, original, 0, size, TOUCH_READ);
  object_close_windows(&exec->pager, original);
  object_share_bytes(copy, original);
  object_write(&exec->pager, copy, HEADER_MONITOR, HEADER_LENGTH - HEADER_MONITOR, value_word(0));
  return give(exec, object_reference(copy));
}

bool concrete_identity(struct exec *exec, const struct value *arguments, struct value *result) {
  (void)exec;
  *result = value_word(hash_u64(arguments[0].tag & width_mask(IDENTITY_BITS)) >> 33);
  return true;
}

bool builtin_identity(struct exec *exec) { return run_split(exec, concrete_identity); }
