// A part of a program's memory at the end of a path, with the values that one test gives it.
#pragma once
#include "base/map.h"
#include "base/vector.h"

struct snapshot_object {
  uint64_t size; // of what is kept, which is less than the whole of a large object
  bool is_heap;
  bool is_dead;
  uint8_t *bytes;
  bool *is_known;      // false for a byte that is unset, or that came from an address
  struct map pointers; // from an offset plus 1 to an index of the snapshot's pointers plus 1
};

struct snapshot_pointer {
  uint32_t object;
  int64_t offset;
};

// Zeroed, it is empty. The first object is the one that leads to the others.
struct snapshot {
  VECTOR(struct snapshot_object) objects;
  VECTOR(struct snapshot_pointer) pointers;
};

// NULL unless a pointer to an object starts at the offset.
static inline const struct snapshot_pointer *snapshot_pointer_at(const struct snapshot *snapshot,
                                                                 uint32_t object, uint64_t offset) {
  uint64_t number = map_get(&snapshot->objects.at[object].pointers, offset + 1);
  return number ? &snapshot->pointers.at[number - 1] : NULL;
}

static inline void snapshot_free(struct snapshot *snapshot) {
  VECTOR_EACH (object, snapshot->objects) {
    free(object->bytes);
    free(object->is_known);
    map_free(&object->pointers);
  }
  VECTOR_FREE(snapshot->objects);
  VECTOR_FREE(snapshot->pointers);
}
