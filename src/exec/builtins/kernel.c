// The builtins that only the guest kernel calls. runtime/kernel/engine_calls.h says what each one
// does.
#include "base/system/file.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/allocate.h"
#include "exec/memory/block.h"
#include "exec/memory/mappings.h"
#include "exec/memory/transfer.h"

#include <string.h>

static bool builtin_map(struct exec *exec) {
  uint64_t size = concrete_argument(exec, 0), alignment = concrete_argument(exec, 1);
  struct object *object =
      memory_allocate(&exec->pager, &exec->state->memory, ZONE_STATIC, 0, size, alignment);
  if (!object)
    return lose(exec, LOSS_UNSUPPORTED, "more objects than the address space holds");
  object->zeroed = true;
  return give(exec, value_pointer(object->address, object->origin));
}

// NULL if the state has ended.
static const struct object *mapped_object(struct exec *exec) {
  uint64_t origin = access_origin(exec, exec_argument(exec, 0));
  const struct object *object = origin ? find_object(exec, origin) : NULL;
  if (!object)
    lose(exec, LOSS_UNSUPPORTED, "changing memory that is not mapped");
  return object;
}

static bool builtin_unmap(struct exec *exec) {
  const struct object *object = mapped_object(exec);
  if (object)
    remove_object(exec, object);
  return object && !exec->state->ending;
}

static bool builtin_share(struct exec *exec) {
  const struct object *object = mapped_object(exec);
  if (object) {
    object_close_windows(&exec->pager, object);
    own_object(exec, object)->sharing = (uint8_t)exec_argument(exec, 1).bits;
  }
  return object != NULL;
}

static bool builtin_host_has_program(struct exec *exec) {
  const char *name;
  if (!block_text(exec, exec_argument(exec, 0), &name))
    return false;
  char *plain = file_join("/usr/bin", name), *systems = file_join("/usr/sbin", name);
  bool is_there = file_exists(plain) || file_exists(systems);
  free(plain);
  free(systems);
  return give(exec, value_word(is_there));
}

static bool builtin_note_fixed(struct exec *exec) {
  const char *given;
  if (!block_text(exec, exec_argument(exec, 0), &given))
    return false;
#define X(group, name, meaning) exec->counters->name += strcmp(given, #name) == 0;
  FIXED_VALUES(X)
#undef X
  return true;
}

// A byte that the path has narrowed to one value is copied as that value.
static struct value settled_byte(struct exec *exec, struct value byte) {
  if (!value_is_term(byte))
    return byte;
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, byte.term);
  return bounds.low == bounds.high ? value_word(bounds.low) : byte;
}

static bool builtin_copy_text(struct exec *exec) {
  struct block to, from;
  if (!block_check(exec, exec_argument(exec, 0), exec_argument(exec, 2), ACCESS_WRITE, &to) ||
      !block_check(exec, exec_argument(exec, 1), value_word(1), ACCESS_READ, &from))
    return false;
  uint64_t end = object_direct_end(exec, from.object, from.offset, ACCESS_READ);
  uint64_t there = end - min_u64(from.offset, end);
  uint64_t most = min_u64(to.least, there), count = 0, source = from.object->origin;
  struct object *owned = own_object(exec, to.object);
  for (bool ended = false; count < most && !ended; count++) {
    struct value byte = object_read(&exec->pager, from.object, from.offset + count, 1);
    if (value_has_unset(byte))
      break;
    byte = settled_byte(exec, byte);
    object_write(&exec->pager, owned, to.offset + count, 1, byte);
    ended = !value_is_term(byte) && !byte.bits;
  }
  TELL(exec, accessed,
       &(struct access){memory_find(&exec->state->memory, source), value_word(from.offset)},
       value_word(count), ACCESS_READ);
  return give(exec, value_word(count));
}

static bool builtin_host_read(struct exec *exec) {
  uint32_t file = (uint32_t)concrete_argument(exec, 0);
  struct block to;
  if (!block_check(exec, exec_argument(exec, 1), exec_argument(exec, 2), ACCESS_WRITE, &to))
    return false;
  const byte_vector *contents =
      host_files_read(&exec->host_files, &exec->options.host_folders, file);
  if (contents && contents->count && to.object)
    object_write_bytes(&exec->pager, own_object(exec, to.object), to.offset, contents->at,
                       min_u64(contents->count, to.least));
  return give(exec, value_word(contents ? contents->count : UINT64_MAX));
}

const struct builtin kernel_builtins[] = {
    BUILTIN(map),        BUILTIN(unmap),
    BUILTIN(copy_text),  BUILTIN(share),
    BUILTIN(host_read),  BUILTIN(host_has_program),
    BUILTIN(note_fixed), {0},
};
