#include "exec/memory/block.h"

#include "exec/branch.h"
#include "exec/checks/use.h"
#include "exec/memory/allocate.h"
#include "exec/memory/symbolic/pieces.h"
#include "exec/memory/transfer.h"
#include "exec/tracing/profiler.h"

enum { MAX_TEXT = 1024 };

static uint64_t concrete(struct exec *exec, struct value value) {
  return value_is_term(value) ? split(exec, value.term) : value.bits;
}

static bool measure(struct exec *exec, const struct access *access, struct value length,
                    struct block *block) {
  *block = (struct block){.object = access->object, .least = length.bits, .most = length.bits};
  // The offset of an empty range was not checked, so it may have any number of values.
  if (!access->object ||
      (value_is_term(access->offset) &&
       decide(exec, term_with(exec->terms, TERM_EQ,
                              value_term(exec->terms, length, exec->pointer_width), 0)))) {
    block->object = NULL;
    block->least = block->most = 0;
    return true;
  }
  block->offset = concrete(exec, access->offset);
  if (!value_is_term(length))
    return true;
  uint64_t room = access->object->size - min_u64(block->offset, access->object->size);
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, length.term);
  if (min_u64(bounds.high, room) > exec->options.max_symbolic_size &&
      !cap_size(exec, length.term, &bounds))
    return false;
  block->least = bounds.low;
  block->most = min_u64(bounds.high, room);
  block->length = block->least < block->most ? length.term : TERM_NONE;
  return true;
}

static bool to_block(struct exec *exec, const struct access *access, struct value length,
                     struct block *block) {
  return measure(exec, access, length, block) &&
         (!block->object || !block->object->is_guarded || ALL_AGREE(exec, guarded_block, block));
}

static bool check_range(struct exec *exec, struct value pointer, struct value *length,
                        enum access_kind kind, struct access *access) {
  *length = use_value(exec, *length, "is used as a length");
  return access_check(exec, pointer, *length, kind, access);
}

bool block_check(struct exec *exec, struct value pointer, struct value length,
                 enum access_kind kind, struct block *block) {
  struct access access;
  return check_range(exec, pointer, &length, kind, &access) &&
         to_block(exec, &access, length, block);
}

term_t block_holds(struct exec *exec, const struct block *block, uint64_t index) {
  if (index < block->least)
    return TERM_TRUE;
  return term_binary(exec->terms, TERM_ULT, exec_size(exec, index), block->length);
}

void block_write(struct exec *exec, const struct block *block, struct object *owned, uint64_t index,
                 struct value byte) {
  uint64_t offset = block->offset + index;
  // Bytes beyond an object's own symbolic size cannot be seen, so they may as well be changed.
  if (index >= block->least && (block->offset || block->length != owned->size_term))
    byte = value_choose(exec->terms, block_holds(exec, block, index), byte,
                        object_read(&exec->pager, owned, offset, 1), 8);
  object_write(&exec->pager, owned, offset, 1, byte);
}

static bool may_hold_pointers(struct exec *exec, const struct block *block) {
  return object_states(&exec->pager, block->object, block->offset + block->least,
                       block->most - block->least) &
         BYTE_MIXED;
}

// A pointer cannot be there on a condition, so the state forks on the length.
static void fix_length(struct exec *exec, struct block *block) {
  block->least = block->most = split(exec, block->length);
  block->length = TERM_NONE;
}

static void profile_length(struct exec *exec, const struct block *block) {
  if (block->least >= block->most)
    return;
  profile_merge(exec, block->most - block->least + 1);
  exec->profile.sites.at[exec->profile.current].seen = ACTIVITY_LENGTH;
}

static bool is_word_at_symbolic_place(struct value to, struct value from, struct value length) {
  return (value_is_term(to) || value_is_term(from)) && !value_is_term(length) && length.bits &&
         length.bits <= sizeof(uint64_t);
}

bool block_copy(struct exec *exec, struct value to, struct value from, struct value length) {
  if (is_word_at_symbolic_place(to, from, length)) {
    struct value word;
    return load(exec, from, (uint32_t)length.bits, &word) &&
           store(exec, to, (uint32_t)length.bits, word);
  }
  struct block source, target;
  if ((value_is_term(to) || value_is_term(from)) && !value_is_term(length)) {
    struct access read, write;
    if (!access_check(exec, from, length, ACCESS_READ, &read) ||
        !access_check(exec, to, length, ACCESS_WRITE, &write))
      return false;
    if (pieces_copy(exec, &write, &read, length.bits))
      return true;
    if (!to_block(exec, &read, length, &source) || !to_block(exec, &write, length, &target))
      return false;
  } else if (!block_check(exec, from, length, ACCESS_READ, &source) ||
             !block_check(exec, to, length, ACCESS_WRITE, &target)) {
    return false;
  }
  if (!source.object || !target.object)
    return true;
  source.least = target.least = max_u64(source.least, target.least);
  source.most = target.most = min_u64(source.most, target.most);
  if (target.length && (may_hold_pointers(exec, &source) || may_hold_pointers(exec, &target)))
    fix_length(exec, &target);
  // What features must see is always part of a pointer.
  bool brings_guard =
      source.object->is_guarded &&
      object_states(&exec->pager, source.object, source.offset, source.most) & BYTE_MIXED;
  struct object *owned = (brings_guard ? guard_object : own_object)(exec, target.object);
  const struct object *origin = memory_find(&exec->state->memory, source.object->origin);
  if (target.least == target.most) {
    object_move(&exec->pager, owned, target.offset, origin, source.offset, target.most);
    return true;
  }
  profile_length(exec, &target);
  struct object *before = object_copy(exec->pool, origin);
  object_move(&exec->pager, owned, target.offset, before, source.offset, target.least);
  for (uint64_t i = target.least; i < target.most; i++)
    block_write(exec, &target, owned, i, object_read(&exec->pager, before, source.offset + i, 1));
  object_destroy(exec->pool, before);
  return true;
}

bool block_fill(struct exec *exec, struct value to, struct value byte, struct value length) {
  struct block block;
  struct access access;
  if (!check_range(exec, to, &length, ACCESS_WRITE, &access))
    return false;
  if (value_is_term(access.offset) && !value_is_term(length) &&
      pieces_fill(exec, &access, byte, length.bits))
    return true;
  if (!to_block(exec, &access, length, &block))
    return false;
  if (!block.object)
    return true;
  if (block.length && !block.offset && block.length == block.object->size_term)
    block.least = block.most;
  else if (block.length && may_hold_pointers(exec, &block))
    fix_length(exec, &block);
  struct object *owned = own_object(exec, block.object);
  profile_length(exec, &block);
  object_fill(&exec->pager, owned, block.offset, block.least, byte);
  for (uint64_t i = block.least; i < block.most; i++)
    block_write(exec, &block, owned, i, byte);
  return true;
}

bool block_text(struct exec *exec, struct value pointer, const char **text) {
  char bytes[MAX_TEXT];
  size_t length = 0;
  struct block block = {0};
  if ((value_is_term(pointer) || pointer.bits) &&
      !block_check(exec, pointer, value_word(1), ACCESS_READ, &block))
    return false;
  for (; block.object && length < MAX_TEXT && block.offset + length < block.object->size;
       length++) {
    struct value byte = object_read(&exec->pager, block.object, block.offset + length, 1);
    bytes[length] =
        (char)(value_is_term(byte) ? path_evaluate(exec->solver, exec->state->path, byte.term)
                                   : byte.bits);
    if (!bytes[length])
      break;
  }
  *text = names_intern_span(&exec->program->names, bytes, length);
  return true;
}

void block_check_set(struct exec *exec, const struct block *block) {
  if (!block->object || !(object_states(&exec->pager, block->object, block->offset, block->most) &
                          (BYTE_TERM | BYTE_UNSET)))
    return;
  struct terms *terms = exec->terms;
  term_t any = TERM_FALSE;
  for (uint64_t i = 0; i < block->most; i++) {
    struct value byte = object_read(&exec->pager, block->object, block->offset + i, 1);
    if (value_has_unset(byte))
      any =
          term_or(terms, any,
                  term_and(terms, block_holds(exec, block, i), term_is_not(terms, byte.shadow, 0)));
  }
  use_value(exec, value_from(terms, TERM_FALSE, any, ORIGIN_NONE), "is written to the output");
}
