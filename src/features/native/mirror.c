// Lets the program read the native libraries' own memory, such as a string that one returned.
//
// A mirror is a fixed, read-only copy of one stretch of it, made when the program first goes there.
// It is emptied when a call changes the libraries, and then used again. No pointer has a mirror for
// its origin, so each access finds the present one.
#include "exec/checks/fault.h"
#include "exec/memory/transfer.h"
#include "features/native/talk.h"

enum { MAX_MIRROR_BYTES = 64 << 20 };

void native_mirrors_expire(struct exec *exec) {
  const struct memory *memory = &exec->state->memory;
  for (uint64_t origin = memory->fixed; origin; origin = memory_find(memory, origin)->previous) {
    const struct object *object = memory_find(memory, origin);
    if (is_mirror(object) && object->size) {
      struct object *mirror = own_object(exec, object);
      object_close_windows(&exec->pager, mirror);
      object_drop_pages(&exec->pager, mirror);
      mirror->size = mirror->least_size = 0;
    }
  }
}

// NULL if there is no room.
static struct object *empty_mirror(struct exec *exec) {
  struct memory *memory = &exec->state->memory;
  for (uint64_t origin = memory->fixed; origin; origin = memory_find(memory, origin)->previous)
    if (is_mirror(memory_find(memory, origin)) && !memory_find(memory, origin)->size)
      return memory_own(exec->pool, memory, origin);
  struct object *mirror = memory_allocate(&exec->pager, memory, ZONE_STATIC, 0, 0, 1);
  if (mirror) {
    mirror->zeroed = mirror->read_only = mirror->fixed = true;
    object_set_mark(mirror, FEATURE_native, true);
    mirror->previous = memory->fixed;
    memory->fixed = mirror->origin;
  }
  return mirror;
}

static bool ask(struct talk *talk, enum native_kind kind, uint64_t address) {
  struct native_libraries *libraries = talk->libraries;
  native_message_start(&talk->message, kind, address, 0);
  libraries->needs_reset = !libraries->exchange(libraries->context, &talk->message, &talk->failure);
  return !libraries->needs_reset;
}

// The message says where the stretch is. All states share the pages of a constant one.
static bool copy_stretch(struct talk *talk) {
  struct exec *exec = talk->exec;
  struct object *mirror = talk->message.size <= MAX_MIRROR_BYTES ? empty_mirror(exec) : NULL;
  if (!mirror)
    return false;
  mirror->address = talk->message.address;
  mirror->size = mirror->least_size = talk->message.size;
  bool is_constant = talk->message.number && mirror->address;
  const struct object *known =
      is_constant ? (struct object *)map_get(constant_mirrors(exec), mirror->address) : NULL;
  if (known && known->size == mirror->size) {
    mirror->pages = tree_share(&known->pages);
    return true;
  }
  for (uint64_t offset = 0; offset < mirror->size; offset += NATIVE_PAGE_BYTES) {
    if (!ask(talk, NATIVE_READ, mirror->address + offset))
      return false;
    object_write_bytes(&exec->pager, mirror, offset, talk->message.bytes,
                       min_u64(talk->message.count, mirror->size - offset));
  }
  if (is_constant && !known)
    map_put(constant_mirrors(exec), mirror->address, (uintptr_t)object_copy(exec->pool, mirror));
  return true;
}

static bool reveal(struct exec *exec, struct value pointer) {
  if (value_origin(pointer) > ORIGIN_MIXED)
    return true;
  uint64_t address = value_is_term(pointer)
                         ? path_evaluate(exec->solver, exec->state->path, pointer.term)
                         : pointer.bits;
  if (address < LABEL_BASE ||
      memory_locate(&exec->state->memory, exec->program->pointer_bytes, address))
    return true;
  struct talk talk = {.exec = exec, .libraries = feature_options(exec)->native};
  return (talk_restore(&talk) && ask(&talk, NATIVE_FIND, address) &&
          (!talk.message.size || copy_stretch(&talk))) ||
         lose(exec, LOSS_NATIVE_FAILURE, "a library's own memory could not be read");
}

bool native_resolve(struct exec *exec, struct value pointer, enum pointer_use use) {
  static const char *const refusals[] = {
      [POINTER_WRITTEN] = "writing to a native library's own memory",
      [POINTER_FREED] = "freeing a native library's own memory",
      [POINTER_CALLED] = "calling a function that a native library pointed to"};
  if (!native_of(exec, exec->state)->has_called)
    return true;
  if (!reveal(exec, pointer))
    return false;
  uint64_t address = value_is_term(pointer)
                         ? path_evaluate(exec->solver, exec->state->path, pointer.term)
                         : pointer.bits;
  const struct object *object =
      memory_locate(&exec->state->memory, exec->program->pointer_bytes, address);
  return !object || !is_mirror(object) || use == POINTER_READ ||
         lose(exec, LOSS_UNSUPPORTED, refusals[use]);
}

void native_mirrors_free(struct exec *exec) {
  MAP_EACH (entry, *constant_mirrors(exec))
    object_destroy(exec->pool, (void *)entry->value);
  map_free(constant_mirrors(exec));
}
