// Checks an access against the object that its pointer came from.
#pragma once
#include "exec/executor.h"

// A range of bytes that has been checked. `object` is NULL if the range is empty.
struct access {
  const struct object *object;
  struct value offset; // a word or a term
};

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

// Whether an access of `size` bytes at `offset` is not empty, and leaves the first `limit` bytes.
term_t access_leaves(struct exec *exec, term_t offset, term_t size, term_t limit);
