// Objects and arrays in a state's memory, and the builtins that work on them.
//
// An array's length may be a term. Its object always has a concrete size, with room for the most
// that the length can be, and the elements beyond the length mean nothing.
#pragma once
#include "exec/builtins/builtin.h"
#include "frontends/objects/types.h"

// heap.c

// These two may first collect the garbage. NULL if the state has ended.
struct object *object_new(struct exec *exec, const struct type *type);
struct object *array_new(struct exec *exec, const struct type *type, struct value length,
                         uint64_t room);

static inline struct value object_reference(const struct object *object) {
  return value_pointer(object->address, object->origin);
}
// NULL for a null reference.
const struct object *object_referred(struct exec *exec, struct value reference);
struct type *object_type(struct exec *exec, const struct object *object);
// What a value of 32 bits can be on the running path, as an unsigned number.
struct bounds value_bounds(struct exec *exec, struct value value);

// collector.c

void collect_garbage(struct exec *exec);

// arrays.c

static inline struct value array_length(struct exec *exec, const struct object *array) {
  return object_read(&exec->pager, array, HEADER_LENGTH, 4);
}
// The most elements that it has on the running path.
uint64_t array_most(struct exec *exec, const struct object *array);

// text.c

// An array of UTF-16 units as UTF-8, with the values that they have under the path's model. The
// caller frees it.
char *array_text(struct exec *exec, struct value array, const struct path *path);

// The rows for a front end's table of builtins. The guest's declarations say what they do.
#define OBJECT_BUILTINS(PLAIN, CONCRETE)                                        \
  CONCRETE(is_subtype, .traits = BUILTIN_PURE)                                  \
  CONCRETE(find_method, .traits = BUILTIN_PURE)                                 \
  CONCRETE(new_object, .activity = ACTIVITY_MEMORY)                             \
  CONCRETE(new_array, .activity = ACTIVITY_MEMORY)                              \
  CONCRETE(least, .traits = BUILTIN_PURE)                                       \
  CONCRETE(most, .traits = BUILTIN_PURE)                                        \
  CONCRETE(narrow, .traits = BUILTIN_PURE)                                      \
  CONCRETE(identity, .traits = BUILTIN_PURE)                                    \
  CONCRETE(copy_elements, .traits = BUILTIN_MOVES, .activity = ACTIVITY_MEMORY) \
  CONCRETE(thread_number, .traits = BUILTIN_PURE)                               \
  CONCRETE(tell, )                                                              \
  PLAIN(duplicate, .activity = ACTIVITY_MEMORY)                                 \
  PLAIN(invoke, )                                                               \
  PLAIN(input_number, )                                                         \
  PLAIN(input_array, )                                                          \
  PLAIN(fail_thrown, )

#define DECLARE_PLAIN(name, ...) bool builtin_##name(struct exec *exec);
#define DECLARE_CONCRETE(name, ...) \
  DECLARE_PLAIN(name, )             \
  bool concrete_##name(struct exec *exec, const struct value *arguments, struct value *result);
OBJECT_BUILTINS(DECLARE_PLAIN, DECLARE_CONCRETE)
#undef DECLARE_PLAIN
#undef DECLARE_CONCRETE

// For a builtin whose arguments must all be concrete: it forks until they are.
bool run_split(struct exec *exec,
               bool (*concretely)(struct exec *, const struct value *, struct value *));
