#include "base/vector.h"

void *vector_grow(void *items, size_t *room, size_t wanted, size_t item_size) {
  *room = max_u64(max_u64(wanted, 8), *room * 2);
  return xrealloc(items, *room * item_size);
}
