// Stack objects and heap blocks.
#pragma once
#include "exec/executor.h"

// As in runtime/engine.h and runtime/driver/promises.h.
enum {
  ALLOCATE_ZEROED = 1,
  ALLOCATE_NEVER_FAILS = 2,
  ALLOCATE_NO_SITE = 4,
  ALLOCATE_NEVER_LEAKS = 32
};
// Among those flags. What a generated driver makes may be freed in any way.
enum block_maker { MAKER_MALLOC = 0, MAKER_NEW = 8, MAKER_NEW_ARRAY = 16, MAKER_ANY = 24 };

// Keeps a symbolic size within the cap, and gives what it can then be.
bool cap_size(struct exec *exec, term_t size, struct bounds *bounds);
bool allocate_on_stack(struct exec *exec, struct value size, struct value *pointer);
// The same, where that needs no solver and can lead to no finding. Otherwise it does nothing, and
// returns false.
bool allocate_plain_local(struct exec *exec, struct value size, struct value *pointer);
// What a stack object adds to its frame's `stack_bytes`.
static inline uint32_t local_stack_bytes(bool is_scoped, uint64_t size) {
  return is_scoped ? 0 : (uint32_t)max_u64(size, 1);
}
// Ends the newest objects that have no scope of their own, until the stack holds that many bytes.
void restore_stack(struct exec *exec, uint32_t bytes);
// The frame's newest object of that sort, to be given to release_stack.
uint32_t stack_mark(const struct exec *exec, const struct frame *frame);
// Ends all the newer ones, of either sort.
void release_stack(struct exec *exec, uint32_t mark);
void end_scope(struct exec *exec, uint64_t origin);
// As memory_remove, but it tells the features that have marked the object.
struct object *remove_object(struct exec *exec, const struct object *object);
// Whether the function of libc hands its caller a block.
bool is_allocator(const char *name);
bool allocate_block(struct exec *exec, struct value size, uint64_t alignment, unsigned flags,
                    struct value *pointer);
// The same, as allocate_plain_local is.
bool allocate_plain_block(struct exec *exec, uint64_t size, uint64_t alignment, unsigned flags,
                          struct value *pointer);
static inline bool block_is_made_by(const struct object *block, enum block_maker maker) {
  return block->maker == maker || block->maker == MAKER_ANY;
}
// Reports a block that is freed in another way than it was made, or as if it had another size.
// `size` is all ones if it is not said.
bool check_release(struct exec *exec, const struct object *block, enum block_maker maker,
                   term_t size);
void release_block(struct exec *exec, const struct object *block);
// The living heap block that the pointer is the start of; NULL if the pointer is null.
bool find_block(struct exec *exec, struct value given, const struct object **block);
