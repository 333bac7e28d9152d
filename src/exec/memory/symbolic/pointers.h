// Pointers that were stored at symbolic offsets, as in the buckets of a hash table.
//
// A value has one origin, so such a pointer cannot be a choice in a place. It waits in the object's
// `pointers`, and each later access forks on whether it meets it: the paths follow which accesses
// coincide, and not where they are. On the path, no two of these pointers overlap, nothing has been
// stored over one, and the pages hold no pointer under one.
#pragma once
#include "exec/memory/access.h"

// Whether a pointer that is stored there may wait. If not, the state forks on the offset.
bool pointers_may_keep(struct exec *exec, const struct object *object, const struct position *at);
void pointers_add(struct exec *exec, struct object *owned, const struct position *at,
                  struct value pointer);
// Whether a load or a store is to one of the pointers. That one is given, and a store removes it.
// Otherwise none is left in the access's way. The access's object may be replaced.
bool pointers_meet(struct exec *exec, struct access *access, uint32_t size, enum access_kind kind,
                   struct value *pointer);
// Forks until they are all in the pages. Returns the object as it is then.
const struct object *pointers_pin(struct exec *exec, const struct object *object);
