// Copies a graph of objects out of a state. It asks the solver nothing, and forks nothing.
#include "features/driver/promise.h"

enum { MAX_OBJECTS = 2048, MAX_BYTES = 16 << 10 };

struct taker {
  struct snapshot *snapshot;
  struct exec *exec;
  const struct memory *memory;
  const struct path *path;
  struct map numbers; // from an origin to its index plus 1
  VECTOR(uint64_t) origins;
};

static uint64_t evaluate(const struct taker *taker, struct value value) {
  return value_is_term(value) ? path_evaluate(taker->exec->solver, taker->path, value.term)
                              : value.bits;
}

static bool is_set(const struct taker *taker, struct value value) {
  return !value_has_unset(value) || !path_evaluate(taker->exec->solver, taker->path, value.shadow);
}

static uint32_t index_of(struct taker *taker, uint64_t origin) {
  uint64_t *number = map_slot(&taker->numbers, origin);
  if (!*number) {
    VECTOR_PUSH(taker->origins, origin);
    *number = taker->origins.count;
  }
  return (uint32_t)*number - 1;
}

static void take_pointer(struct taker *taker, struct snapshot_object *copy, uint64_t offset,
                         struct value value) {
  uint32_t size = taker->exec->program->pointer_bytes;
  const struct object *record = promise_record(taker->memory, value);
  if (record)
    value = object_read(&taker->exec->pager, record, 0, size);
  if (!is_set(taker, value) || value_origin(value) == ORIGIN_MIXED)
    return;
  uint64_t bits = evaluate(taker, value),
           origin = value_origin(subobject_widen(taker->exec, value));
  if (!origin_names_object(origin)) {
    for (uint32_t i = 0; i < size; i++) {
      copy->bytes[offset + i] = (uint8_t)(bits >> 8 * i);
      copy->is_known[offset + i] = true;
    }
    return;
  }
  const struct object *target = memory_find(taker->memory, origin);
  VECTOR_PUSH(taker->snapshot->pointers,
              (struct snapshot_pointer){index_of(taker, origin),
                                        target ? (int64_t)(bits - target->address) : 0});
  map_put(&copy->pointers, offset + 1, taker->snapshot->pointers.count);
}

static struct snapshot_object take_object(struct taker *taker, uint64_t origin) {
  struct pager *pager = &taker->exec->pager;
  const struct object *object = memory_find(taker->memory, origin);
  struct snapshot_object copy = {.is_heap = origin_zone(origin) == ZONE_HEAP,
                                 .is_dead = !object || object->dead};
  if (copy.is_dead || object_is_promise(object) || object->undefined ||
      taker->snapshot->objects.count >= MAX_OBJECTS)
    return copy;
  copy.size = object->size_term ? path_evaluate(taker->exec->solver, taker->path, object->size_term)
                                : object->size;
  copy.size = min_u64(copy.size, MAX_BYTES);
  copy.bytes = xcalloc(copy.size + 1, 1);
  copy.is_known = xcalloc(copy.size + 1, sizeof *copy.is_known);
  for (uint64_t offset = 0; offset < copy.size; offset++) {
    uint8_t mixed = object_states(pager, object, offset, 1) & BYTE_MIXED;
    if (mixed == BYTE_FIRST && offset + pager->pointer_bytes <= copy.size) {
      take_pointer(taker, &copy, offset, object_read(pager, object, offset, pager->pointer_bytes));
    } else if (!mixed) {
      struct value byte = object_read(pager, object, offset, 1);
      copy.bytes[offset] = (uint8_t)evaluate(taker, byte);
      copy.is_known[offset] = is_set(taker, byte);
    }
  }
  return copy;
}

void snapshot_take(struct snapshot *snapshot, struct exec *exec, const struct state *state,
                   const struct path *path) {
  struct taker taker = {.snapshot = snapshot, .exec = exec, .memory = &state->memory, .path = path};
  index_of(&taker, driver_calls_of(exec)->watched_objects);
  for (size_t i = 0; i < taker.origins.count; i++)
    VECTOR_PUSH(snapshot->objects, take_object(&taker, taker.origins.at[i]));
  map_free(&taker.numbers);
  VECTOR_FREE(taker.origins);
}
