// The builtins that allocate, copy and inspect memory; see runtime/engine.h.
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/checks/overlap.h"
#include "exec/checks/use.h"
#include "exec/memory/allocate.h"
#include "exec/memory/block.h"
#include "exec/memory/concrete.h"
#include "exec/memory/mappings.h"
#include "exec/memory/transfer.h"
#include "exec/tracing/waypoints.h"

static bool builtin_allocate(struct exec *exec) {
  struct value pointer;
  uint64_t alignment = concrete_argument(exec, 1);
  return allocate_block(exec, exec_argument(exec, 0), alignment,
                        (unsigned)concrete_argument(exec, 2), &pointer) &&
         give(exec, pointer);
}

static bool concrete_allocate(struct exec *exec, const struct value *arguments,
                              struct value *result) {
  return exec->pool->bytes <= exec->most_bytes &&
         allocate_plain_block(exec, arguments[0].bits, arguments[1].bits,
                              (unsigned)arguments[2].bits, result);
}

static bool free_block(struct exec *exec, enum block_maker maker, term_t size) {
  const struct object *block;
  if (!find_block(exec, exec_argument(exec, 0), &block) ||
      (block && !check_release(exec, block, maker, size)))
    return false;
  if (block)
    release_block(exec, block);
  return !exec->state->ending;
}

static bool builtin_free(struct exec *exec) {
  return free_block(exec, MAKER_MALLOC, term_ones(exec->terms, exec->pointer_width));
}

static bool builtin_delete(struct exec *exec) {
  enum block_maker maker = concrete_argument(exec, 1) & MAKER_ANY;
  return free_block(exec, maker, argument_term(exec, 2, "is used as the size of a block"));
}

// The living heap block that the pointer surely is the start of; or NULL.
static const struct object *plain_block(struct exec *exec, struct value pointer) {
  const struct object *block = concrete_object(exec, pointer, 0, ACCESS_READ);
  return block && origin_zone(block->origin) == ZONE_HEAP && block->address == pointer.bits &&
                 origin_names_object(pointer.tag)
             ? block
             : NULL;
}

static bool concrete_delete(struct exec *exec, const struct value *arguments,
                            struct value *result) {
  (void)result;
  const struct object *block = plain_block(exec, arguments[0]);
  bool fits = block && !block->marks && block_is_made_by(block, arguments[1].bits) &&
              (arguments[2].bits == width_mask(exec->pointer_width) ||
               (arguments[2].bits == block->size && !block->size_term));
  if (fits)
    release_block(exec, block);
  return fits || !(arguments[0].bits | arguments[0].tag);
}

static bool concrete_free(struct exec *exec, const struct value *arguments, struct value *result) {
  return concrete_delete(exec,
                         (struct value[]){arguments[0], value_word(MAKER_MALLOC),
                                          value_word(width_mask(exec->pointer_width))},
                         result);
}

static bool concrete_block_size(struct exec *exec, const struct value *arguments,
                                struct value *result) {
  const struct object *block = plain_block(exec, arguments[0]);
  *result = value_word(block ? block->size : 0);
  return block && !block->size_term;
}

static bool builtin_block_size(struct exec *exec) {
  const struct object *block;
  return find_block(exec, exec_argument(exec, 0), &block) &&
         give_term(exec, block ? exec_object_size(exec, block) : exec_size(exec, 0));
}

static bool builtin_object_size(struct exec *exec) {
  uint64_t origin =
      access_origin(exec, use_value(exec, exec_argument(exec, 0), "is used as an address"));
  const struct object *object = origin ? find_object(exec, origin) : NULL;
  if (!object || object->dead)
    return lose(exec, LOSS_HARNESS_ERROR, "the size of something that is no object was asked for");
  note_unpredictable(exec, TERM_TRUE, "it asks for the size of an object");
  return give_term(exec, exec_object_size(exec, object));
}

static bool builtin_copy(struct exec *exec) {
  return block_copy(exec, exec_argument(exec, 0), exec_argument(exec, 1), exec_argument(exec, 2));
}

bool concrete_copy(struct exec *exec, const struct value *arguments, struct value *result) {
  (void)result;
  note_operand(exec, exec->at, arguments[2].bits);
  return copy_concretely(exec, arguments[0], arguments[1], arguments[2].bits);
}

bool concrete_copy_apart(struct exec *exec, const struct value *arguments, struct value *result) {
  return (arguments[0].bits == arguments[1].bits ||
          ranges_are_apart(arguments[0].bits, arguments[2].bits, arguments[1].bits,
                           arguments[2].bits)) &&
         concrete_copy(exec, arguments, result);
}

static bool concrete_check_apart(struct exec *exec, const struct value *arguments,
                                 struct value *result) {
  (void)exec, (void)result;
  return ranges_are_apart(arguments[0].bits, arguments[1].bits, arguments[2].bits,
                          arguments[3].bits);
}

bool concrete_fill(struct exec *exec, const struct value *arguments, struct value *result) {
  (void)result;
  note_operand(exec, exec->at, arguments[2].bits);
  return fill_concretely(exec, arguments[0], (uint8_t)arguments[1].bits, arguments[2].bits);
}

static bool builtin_fill(struct exec *exec) {
  struct value byte = value_resize(exec->terms, use_poison(exec, exec_argument(exec, 1)),
                                   argument_width(exec, 1), 8);
  return block_fill(exec, exec_argument(exec, 0), byte, exec_argument(exec, 2));
}

static bool builtin_check_access(struct exec *exec) {
  struct access access;
  return access_check(exec, exec_argument(exec, 0),
                      use_value(exec, exec_argument(exec, 1), "is used as a length"), ACCESS_READ,
                      &access);
}

static bool concrete_check_access(struct exec *exec, const struct value *arguments,
                                  struct value *result) {
  (void)result;
  return memory_is_unobserved(exec) &&
         (concrete_window(exec, arguments[0], arguments[1].bits, ACCESS_READ) ||
          concrete_object(exec, arguments[0], arguments[1].bits, ACCESS_READ));
}

static bool concrete_check_set(struct exec *exec, const struct value *arguments,
                               struct value *result) {
  (void)result;
  return !(concrete_states(exec, arguments[0], arguments[1].bits) & (BYTE_TERM | BYTE_UNSET));
}

static bool builtin_check_set(struct exec *exec) {
  struct block block;
  if (!block_check(exec, exec_argument(exec, 0), exec_argument(exec, 1), ACCESS_READ, &block))
    return false;
  block_check_set(exec, &block);
  return true;
}

// The bytes that are certainly in bounds, from the pointer on and up to the limit.
static struct block certain_bytes(struct exec *exec, struct value pointer, struct value limit) {
  if (!value_is_term(pointer) && !ALL_AGREE(exec, locates, &pointer))
    return (struct block){0};
  uint64_t origin = value_origin(pointer);
  if (((pointer.tag | limit.tag) & (TAG_TERM | TAG_POISON)) || !origin_names_object(origin))
    return (struct block){0};
  const struct object *object = find_object(exec, origin);
  if (!object || object->dead || object->undefined || !is_unwatched(exec, object) ||
      (object->is_guarded && exec->features.listeners->on.after_step))
    return (struct block){0};
  uint64_t offset = pointer.bits - object->address;
  uint64_t end = object_direct_end(exec, object, offset, ACCESS_READ);
  uint64_t count = min_u64(end - min_u64(offset, end), limit.bits);
  count = min_u64(count, subobjects_room(&exec->subobjects, origin, offset));
  return (struct block){.object = object, .offset = offset, .least = count, .most = count};
}

static bool builtin_readable(struct exec *exec) {
  struct block block = certain_bytes(exec, exec_argument(exec, 0), exec_argument(exec, 1));
  uint64_t count = 0;
  while (count < block.least) {
    struct value byte = object_read(&exec->pager, block.object, block.offset + count, 1);
    if (value_has_unset(byte))
      break;
    count++;
    if (!value_is_term(byte) && !byte.bits)
      break;
  }
  return give(exec, value_word(count));
}

// It knows a text that is plain up to its end or the limit.
static bool concrete_readable(struct exec *exec, const struct value *arguments,
                              struct value *result) {
  struct value end = arguments[0];
  uint64_t count = skip_concretely(exec, end, 0, arguments[1].bits);
  end.bits += count;
  *result = value_word(min_u64(count + 1, arguments[1].bits));
  return count == arguments[1].bits || !concrete_states(exec, end, 1);
}

static bool builtin_skip(struct exec *exec) {
  struct block block = certain_bytes(exec, exec_argument(exec, 0), exec_argument(exec, 2));
  struct value stop = exec_argument(exec, 1);
  return give(exec, value_word(stop.tag ? 0
                                        : object_skip(&exec->pager, block.object, block.offset,
                                                      block.least, (uint8_t)stop.bits)));
}

static bool concrete_skip(struct exec *exec, const struct value *arguments, struct value *result) {
  *result =
      value_word(arguments[1].tag ? 0
                                  : skip_concretely(exec, arguments[0], (uint8_t)arguments[1].bits,
                                                    arguments[2].bits));
  return memory_is_unobserved(exec);
}

static bool builtin_compare(struct exec *exec) { return give(exec, value_word(UNDECIDED)); }

static bool concrete_compare(struct exec *exec, const struct value *arguments,
                             struct value *result) {
  if (UNLIKELY(exec->edges.is_logging))
    edges_log_texts(exec, arguments, arguments[2].bits, arguments[3].bits);
  *result = value_word((uint32_t)compare_concretely(exec, arguments[0], arguments[1],
                                                    arguments[2].bits, arguments[3].bits));
  return true;
}

static bool builtin_define_fixed_object(struct exec *exec) {
  stand_apart(exec);
  uint64_t address = concrete_argument(exec, 0), size = concrete_argument(exec, 1);
  struct memory *memory = &exec->state->memory;
  unsigned pointer_bytes = exec->program->pointer_bytes;
  if (!size || size >> 32 || memory_locate(memory, pointer_bytes, address) ||
      memory_locate(memory, pointer_bytes, address + size - 1))
    return lose(exec, LOSS_HARNESS_ERROR,
                "a fixed object is empty, huge, or overlaps another object");
  memory_allocate_at(&exec->pager, memory, address, size);
  note_unpredictable(exec, TERM_TRUE, "it uses memory at a fixed address");
  return true;
}

const struct builtin memory_builtins[] = {
    CONCRETE_BUILTIN(allocate, .activity = ACTIVITY_MEMORY),
    CONCRETE_BUILTIN(free, .activity = ACTIVITY_MEMORY),
    CONCRETE_BUILTIN(delete, .activity = ACTIVITY_MEMORY),
    CONCRETE_BUILTIN(block_size, .activity = ACTIVITY_MEMORY),
    BUILTIN(object_size, .activity = ACTIVITY_MEMORY),
    CONCRETE_BUILTIN(copy, .traits = BUILTIN_PURE | BUILTIN_MOVES, .activity = ACTIVITY_MEMORY),
    CONCRETE_BUILTIN(copy_apart, .traits = BUILTIN_PURE | BUILTIN_MOVES,
                     .activity = ACTIVITY_MEMORY),
    CONCRETE_BUILTIN(fill, .traits = BUILTIN_PURE | BUILTIN_MOVES, .activity = ACTIVITY_MEMORY),
    CONCRETE_BUILTIN(check_apart, .traits = BUILTIN_PURE, .activity = ACTIVITY_MEMORY),
    CONCRETE_BUILTIN(check_access, .activity = ACTIVITY_MEMORY),
    CONCRETE_BUILTIN(check_set, .traits = BUILTIN_PURE, .activity = ACTIVITY_MEMORY),
    CONCRETE_BUILTIN(compare, .traits = BUILTIN_PURE),
    CONCRETE_BUILTIN(readable, .traits = BUILTIN_PURE),
    CONCRETE_BUILTIN(skip, .traits = BUILTIN_PURE),
    BUILTIN(define_fixed_object),
    {0},
};
