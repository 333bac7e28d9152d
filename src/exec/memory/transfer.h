// Loads and stores, at offsets that may be symbolic.
//
// A symbolic offset is first narrowed to the places that it can be. A load is then a table of what
// is in those places, and a store makes each of them conditional. Where that would mix pointers to
// different objects, or take too many places, the state forks instead; nothing is ever lost.
#pragma once
#include "exec/memory/access.h"

bool load(struct exec *exec, struct value pointer, uint32_t count, struct value *value);
bool store(struct exec *exec, struct value pointer, uint32_t count, struct value value);
static inline struct object *own_object(struct exec *exec, const struct object *object) {
  return memory_own(exec->pool, &exec->state->memory, object->origin);
}

// The same for an object that is about to get `is_guarded`.
struct object *guard_object(struct exec *exec, const struct object *object);

// Whether an access to the object may go unseen, as one through a window does.
static inline bool is_unwatched(struct exec *exec, const struct object *object) {
  return ALL_AGREE(exec, may_skip_accesses, object);
}
