// Rust's default allocator, which is told the size of each block that it frees. A block that Rust
// forgets is no leak.
#include "engine.h"
#include "unused.h"

enum { FLAGS = TINE_NEVER_FAILS | TINE_NEVER_LEAKS, LEAST_ALIGNMENT = 16 };

static inline void *allocate(size_t size, size_t alignment, int flags) {
  return __tine_allocate(size, alignment < LEAST_ALIGNMENT ? LEAST_ALIGNMENT : alignment, flags);
}

void *__tine_rust_alloc(size_t size, size_t alignment) { return allocate(size, alignment, FLAGS); }

void *__tine_rust_alloc_zeroed(size_t size, size_t alignment) {
  return allocate(size, alignment, FLAGS | TINE_ZEROED);
}

void __tine_rust_dealloc(void *block, size_t size, UNUSED size_t alignment) {
  __tine_delete(block, TINE_BY_MALLOC, size);
}

void *__tine_rust_realloc(void *block, size_t old_size, size_t alignment, size_t size) {
  void *moved = allocate(size, alignment, FLAGS);
  if (moved) {
    __tine_copy(moved, block, old_size < size ? old_size : size);
    __tine_delete(block, TINE_BY_MALLOC, old_size);
  }
  return moved;
}
