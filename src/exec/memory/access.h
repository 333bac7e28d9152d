// Checks an access against the object that its pointer came from.
#pragma once
#include "exec/executor.h"

// A range of bytes that has been checked. `object` is NULL if the range is empty.
struct access {
  const struct object *object;
  struct value offset; // a word or a term
};

// What a concrete pointer came from or, with no origin, leads into; or NULL.
static inline const struct object *object_of_pointer(const struct exec *exec,
                                                     struct value pointer) {
  const struct memory *memory = &exec->state->memory;
  return origin_names_object(pointer.tag)
             ? memory_find(memory, pointer.tag)
             : memory_locate(memory, exec->pager.pointer_bytes, pointer.bits);
}

// The object of a concrete access, or NULL if the access needs a closer look.
static inline const struct object *access_surely_right(const struct exec *exec,
                                                       struct value pointer, uint64_t size,
                                                       enum access_kind kind) {
  const struct object *object = object_of_pointer(exec, pointer);
  uint64_t offset = object ? pointer.bits - object->address : 0;
  return object && !object->dead && !object->undefined &&
                 !(object->read_only && kind == ACCESS_WRITE) && size <= object->least_size &&
                 offset <= object->least_size - size &&
                 size <= subobjects_room(&exec->subobjects, pointer.tag, offset)
             ? object
             : NULL;
}

// NULL unless the pointer came from one, and is not limited.
static inline const struct object *segment_of(const struct exec *exec, struct value pointer) {
  uint64_t origin = value_origin(pointer);
  const struct object *object = origin_names_object(origin) && origin_zone(origin) == ZONE_STATIC &&
                                        origin < ORIGIN_IS_LIMITED
                                    ? memory_find(&exec->state->memory, origin)
                                    : NULL;
  return object && object->is_segment ? object : NULL;
}

bool access_check(struct exec *exec, struct value pointer, struct value size, enum access_kind kind,
                  struct access *access);
// The same for a load or a store, which deals with the object's `pointers` itself.
bool access_check_value(struct exec *exec, struct value pointer, struct value size,
                        enum access_kind kind, struct access *access);
// The origin of the object that a pointer leads into, forking if it has none and may lead to
// several; ORIGIN_NONE if the pointer leads nowhere under the model.
uint64_t access_origin(struct exec *exec, struct value pointer);
// As memory_find, for an object on whose size or life the path now depends.
const struct object *find_object(struct exec *exec, uint64_t origin);
// Words for an object, such as "the 16-byte heap block", and notes on where it came from.
struct description {
  char text[120];
};
struct description access_describe(struct exec *exec, struct fault *fault, uint64_t origin);

static inline bool ranges_are_apart(uint64_t a, uint64_t a_size, uint64_t b, uint64_t b_size) {
  return a - b >= b_size && b - a >= a_size;
}

// Whether an access of `size` bytes at `offset` is not empty, and leaves the first `limit` bytes.
term_t access_leaves(struct exec *exec, term_t offset, term_t size, term_t limit);
