// Loads and stores, at offsets that may be symbolic.
//
// A symbolic offset is first narrowed to the places that it can be. A store then joins the object's
// chain, and a load selects among what the pages hold and resolves that against the chain. Where
// that would mix pointers to different objects, the state forks instead; nothing is ever lost.
#pragma once
#include "exec/memory/access.h"

bool load(struct exec *exec, struct value pointer, uint32_t count, struct value *value);
bool store(struct exec *exec, struct value pointer, uint32_t count, struct value value);
// The same once the access is checked. A store's places hold no pointer, and it does not fork.
struct value load_checked(struct exec *exec, const struct object *object, struct position at);
void store_checked(struct exec *exec, struct object *object, const struct position *at,
                   struct value value);

static inline struct object *own_object(struct exec *exec, const struct object *object) {
  return memory_own(exec->pool, &exec->state->memory, object->origin);
}

// The same for an object that is about to get `is_guarded`.
struct object *guard_object(struct exec *exec, const struct object *object);

// Whether an access to the object may go unseen, as one through a window does.
static inline bool is_unwatched(struct exec *exec, const struct object *object) {
  return ALL_AGREE(exec, may_skip_accesses, object);
}
