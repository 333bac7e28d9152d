// The growable array. A zeroed vector is empty. The macros evaluate `vector` more than once.
#pragma once
#include "base/alloc.h"

#include <stdlib.h>

#define VECTOR(...)     \
  struct {              \
    __VA_ARGS__ *at;    \
    size_t count, room; \
  }

void *vector_grow(void *items, size_t *room, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));

#define VECTOR_RESERVE(vector, wanted)                         \
  ((void)(UNLIKELY((wanted) > (vector).room) &&                \
          ((vector).at = (__typeof__((vector).at))vector_grow( \
               (void *)(vector).at, &(vector).room, (wanted), sizeof(__typeof__(*(vector).at))))))

// Makes room for exactly so many, without the huge pages that would make it all resident.
#define VECTOR_SET_ROOM(vector, wanted)                                      \
  ((vector).room = (wanted), (vector).at = (__typeof__((vector).at))xresize( \
                                 (vector).at, (vector).room * sizeof *(vector).at))

// The item is evaluated first, so it may read or grow the vector.
#define VECTOR_PUSH(vector, ...)                      \
  __extension__({                                     \
    __typeof__(*(vector).at) pushed_ = (__VA_ARGS__); \
    VECTOR_RESERVE(vector, (vector).count + 1);       \
    (vector).at[(vector).count++] = pushed_;          \
    (void)0;                                          \
  })

#define VECTOR_POP(vector) ((vector).at[--(vector).count])
#define VECTOR_LAST(vector) ((vector).at[(vector).count - 1])
#define VECTOR_FREE(vector) \
  (free((void *)(vector).at), (vector).at = NULL, (vector).count = (vector).room = 0)

// `item` points at each item in turn. The vector must not grow meanwhile.
#define VECTOR_EACH(item, vector)                    \
  for (__typeof__(&*(vector).at) item = (vector).at; \
       (item) && (item) != (vector).at + (vector).count; (item)++)

typedef VECTOR(const char *) string_vector;
typedef VECTOR(uint32_t) u32_vector;
typedef VECTOR(uint8_t) byte_vector;
