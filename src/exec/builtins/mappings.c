// The builtins with which the guest kernel places and protects memory. Their arguments are
// concrete. runtime/kernel/engine_calls.h says what each one does.
#include "exec/memory/mappings.h"

#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/transfer.h"

// NULL if the first argument leads to none.
static const struct object *given_object(struct exec *exec) {
  uint64_t origin = access_origin(exec, exec_argument(exec, 0));
  return origin ? find_object(exec, origin) : NULL;
}

static bool builtin_set_page_table(struct exec *exec) {
  uint64_t table = value_origin(exec_argument(exec, 1));
  mapping_set_table(exec, given_object(exec),
                    origin_names_object(table) ? find_object(exec, table) : NULL);
  return true;
}

static bool builtin_page_table(struct exec *exec) {
  const struct object *table = mapping_table(exec, given_object(exec));
  return give(exec, table ? value_pointer(table->address, table->origin) : value_word(0));
}

// The size of any other stack object counts towards its frame's, and must not change.
static const struct object *protectable_object(struct exec *exec) {
  const struct object *object = given_object(exec);
  return object && !object->dead && !object->read_only && !object->undefined &&
                 !object->size_term && !object->is_guarded && !is_mapping(object->origin, NULL) &&
                 (origin_zone(object->origin) != ZONE_STACK || object->is_scoped)
             ? object
             : NULL;
}

static bool builtin_protectable_start(struct exec *exec) {
  const struct object *object = protectable_object(exec);
  return give(exec, object ? value_pointer(object->address, object->origin) : value_word(0));
}

static bool builtin_protectable_size(struct exec *exec) {
  const struct object *object = protectable_object(exec);
  return give(exec, value_word(object ? object->size : 0));
}

static bool builtin_is_vacant(struct exec *exec) {
  uint64_t address = concrete_argument(exec, 0), size = concrete_argument(exec, 1);
  TELL(exec, hidden_read);
  return give(exec, value_word(memory_is_vacant(&exec->state->memory, exec->program->pointer_bytes,
                                                address, size)));
}

static bool builtin_map_at(struct exec *exec) {
  uint64_t address = concrete_argument(exec, 0), size = concrete_argument(exec, 1);
  struct memory *memory = &exec->state->memory;
  stand_apart(exec);
  const struct object *old = memory_locate(memory, exec->program->pointer_bytes, address);
  if (old)
    object_close_windows(&exec->pager, old);
  struct object *object =
      old ? own_object(exec, old) : memory_allocate_at(&exec->pager, memory, address, size);
  if (!object)
    return lose(exec, LOSS_UNSUPPORTED, "more objects than the address space holds");
  object->size = size;
  return give(exec, value_pointer(object->address, object->origin));
}

static bool builtin_discard(struct exec *exec) {
  uint64_t offset = concrete_argument(exec, 1), size = concrete_argument(exec, 2);
  object_fill(&exec->pager, own_object(exec, given_object(exec)), offset, size, value_word(0));
  return true;
}

const struct builtin mapping_builtins[] = {
    BUILTIN(set_page_table),    BUILTIN(page_table),
    BUILTIN(protectable_start), BUILTIN(protectable_size),
    BUILTIN(is_vacant),         BUILTIN(map_at),
    BUILTIN(discard),           {0},
};
