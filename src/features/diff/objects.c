// Copies and inspects whole objects, for a driver that passes only pointers which it knows.
#include "driver/promises.h"
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/transfer.h"
#include "features/diff/diff.h"
#include "features/driver/promise.h"

#include <assert.h>
#include <string.h>

enum { CLONE_ALIGNMENT = 16 };

static const struct object *argument_object(struct exec *exec, uint32_t index) {
  return memory_find(&exec->state->memory, value_origin(exec_argument(exec, index)));
}

struct object_place argument_place(struct exec *exec, uint32_t index) {
  const struct object *object = argument_object(exec, index);
  assert(object && !object->dead);
  return (struct object_place){object, concrete_argument(exec, index) - object->address};
}

static struct value start_of(const struct object *object) {
  return value_pointer(object->address, object->origin);
}

bool builtin_next_object(struct exec *exec) {
  uint64_t origin = value_origin(exec_argument(exec, 0));
  bool is_heap = concrete_argument(exec, 1) == STORAGE_HEAP;
  const struct zone_table *table = &exec->state->memory.zones[is_heap ? ZONE_HEAP : ZONE_STATIC];
  uint32_t end = is_heap && table->generation ? table->window : table->cursor;
  for (uint32_t slot = origin ? origin_slot(origin) + 1 : 0; slot < end; slot++) {
    const struct object *object = tree_get(&table->objects, slot);
    if (tree_is_block(object) && !object->dead && !object->read_only && !object->undefined &&
        !object_is_promise(object) && !object->fixed)
      return give(exec, start_of(object));
  }
  return give(exec, value_word(0));
}

// A clone remembers in `previous` how many slots its original takes.
bool builtin_clone(struct exec *exec) {
  struct object original = *argument_object(exec, 0);
  struct object *clone = memory_allocate(&exec->pager, &exec->state->memory, ZONE_STATIC, 0,
                                         original.size, CLONE_ALIGNMENT);
  if (!clone)
    return lose(exec, LOSS_UNSUPPORTED, "more objects than the address space holds");
  object_close_windows(&exec->pager, &original);
  clone->zeroed = original.zeroed;
  clone->is_guarded = original.is_guarded;
  clone->maker = original.maker;
  clone->is_no_root = concrete_argument(exec, 1);
  clone->previous = original.slots;
  object_share_bytes(clone, &original);
  return give(exec, start_of(clone));
}

static bool revive(struct exec *exec, struct value pointer, const struct object *clone) {
  struct object *object = memory_revive(exec->pool, &exec->state->memory,
                                        (struct object){.zeroed = clone->zeroed,
                                                        .is_guarded = clone->is_guarded,
                                                        .maker = clone->maker,
                                                        .slots = (uint32_t)clone->previous,
                                                        .origin = value_origin(pointer),
                                                        .address = pointer.bits,
                                                        .least_size = clone->size,
                                                        .size = clone->size});
  if (!object)
    return lose(exec, LOSS_UNSUPPORTED, "a block lives where the old version freed an input");
  object_share_bytes(object, clone);
  memory_remove(&exec->pager, &exec->state->memory, clone->origin);
  return true;
}

bool builtin_exchange(struct exec *exec) {
  const struct object *object = argument_object(exec, 0), *clone = argument_object(exec, 1);
  if (!object || object->dead)
    return revive(exec, exec_argument(exec, 0), clone);
  if (objects_share_bytes(object, clone))
    return true;
  object_close_windows(&exec->pager, object);
  struct object *first = own_object(exec, object), *second = own_object(exec, clone);
  object_swap_bytes(first, second);
  first->is_guarded = second->is_guarded = first->is_guarded || second->is_guarded;
  return true;
}

bool builtin_locate(struct exec *exec) {
  uint64_t origin = access_origin(exec, exec_argument(exec, 0));
  bool is_object = origin_names_object(origin);
  const struct object *object = is_object ? memory_find(&exec->state->memory, origin) : NULL;
  enum storage storage = STORAGE_NONE;
  if (is_object && (!object || object->dead))
    storage = STORAGE_GONE;
  else if (is_object && origin_zone(origin) == ZONE_STACK)
    storage = STORAGE_STACK;
  else if (object && !object->undefined)
    storage = origin_zone(origin) == ZONE_HEAP ? STORAGE_HEAP : STORAGE_STATIC;
  struct value members[] = {object ? start_of(object) : value_word(0), value_word(0),
                            value_word(storage)};
  if (storage >= STORAGE_STATIC)
    members[1].bits = object->size_term ? split(exec, object->size_term) : object->size;
  struct object_place extent = argument_place(exec, 1);
  struct object *owned = own_object(exec, extent.object);
  uint32_t step = exec->program->pointer_bytes;
  for (uint64_t i = 0; i < COUNT_OF(members); i++)
    object_write(&exec->pager, owned, extent.offset + i * step, step, members[i]);
  return true;
}

bool builtin_content(struct exec *exec) {
  struct object_place place = argument_place(exec, 0);
  uint32_t size = (uint32_t)concrete_argument(exec, 1);
  struct value value = object_read(&exec->pager, place.object, place.offset, size);
  enum content content = CONTENT_NUMBER;
  const struct object *promise = promise_record(&exec->state->memory, value);
  uint32_t word = exec->program->pointer_bytes; // its state follows its value
  if (promise)
    content = object_read(&exec->pager, promise, word, word).bits == PROMISE_KEPT
                  ? CONTENT_KEPT_PROMISE
                  : CONTENT_PROMISE;
  else if (value_has_unset(value) && decide(exec, term_is_not(exec->terms, value.shadow, 0)))
    content = CONTENT_UNSET;
  else if (origin_names_object(value_origin(value)))
    content = CONTENT_POINTER;
  else if (!value.tag && program_function_at(exec->program, value.bits))
    content = CONTENT_FUNCTION;
  return give(exec, value_word(content));
}

bool builtin_alike(struct exec *exec) {
  struct object_place old = argument_place(exec, 0), new = argument_place(exec, 1);
  uint64_t size = concrete_argument(exec, 2), count = 0;
  while (count < size) {
    uint64_t first = (old.offset + count) % PAGE_BYTES, second = (new.offset + count) % PAGE_BYTES;
    const struct page *a = page_at(&exec->pager, old.object, old.offset + count),
                      *b = page_at(&exec->pager, new.object, new.offset + count);
    if (a == b && first == second)
      count = min_u64(count + PAGE_BYTES - first, size);
    else if (page_bytes_are_same(a, first, b, second))
      count++;
    else
      break;
  }
  return give(exec, value_word(count));
}

// The name of the function that an argument points to, or NULL.
static const char *function_name(struct exec *exec, uint32_t index) {
  struct value pointer = exec_argument(exec, index);
  if (origin_names_object(value_origin(pointer)))
    return NULL;
  term_t address = value_term(exec->terms, pointer, exec->pointer_width);
  uint64_t end = function_address(program_key_count(exec->program));
  if (!decide(exec, term_within(exec->terms, address, FUNCTION_BASE, end - 1)))
    return NULL;
  const struct function *function = program_function_at(exec->program, split(exec, address));
  return function ? function->name : NULL;
}

bool builtin_are_twins(struct exec *exec) {
  const char *old = function_name(exec, 0), *new = function_name(exec, 1);
  size_t length = old ? strcspn(old, ".") : 0;
  return give(exec,
              value_word(old && new && length == strcspn(new, ".") && !strncmp(old, new, length)));
}
