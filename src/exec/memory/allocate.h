// Stack objects and heap blocks.
#pragma once
#include "exec/executor.h"

// As in runtime/engine.h and runtime/driver/promises.h.
enum { ALLOCATE_ZEROED = 1, ALLOCATE_NEVER_FAILS = 2, ALLOCATE_NO_SITE = 4 };

// Keeps a symbolic size within the cap, and gives what it can then be.
bool cap_size(struct exec *exec, term_t size, struct bounds *bounds);
bool allocate_on_stack(struct exec *exec, struct value size, struct value *pointer);
// The same, where that needs no solver and can lead to no finding. Otherwise it does nothing, and
// returns false.
bool allocate_plain_local(struct exec *exec, struct value size, struct value *pointer);
// The running frame's newest object that has no scope of its own, to be given to restore_stack.
uint32_t stack_mark(const struct exec *exec);
// Ends the newer ones of that sort.
void restore_stack(struct exec *exec, uint32_t mark);
// Ends all the newer ones, of either sort.
void release_stack(struct exec *exec, uint32_t mark);
void end_scope(struct exec *exec, uint64_t origin);
// Whether the function of libc hands its caller a block.
bool is_allocator(const char *name);
bool allocate_block(struct exec *exec, struct value size, uint64_t alignment, unsigned flags,
                    struct value *pointer);
// The living heap block that the pointer is the start of; NULL if the pointer is null.
bool find_block(struct exec *exec, struct value given, const struct object **block);
