// The heap is the engine's. Sizes stay symbolic, and corner cases are as in glibc.
#include "engine.h"
#include "unused.h"
#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>

enum { DEFAULT_ALIGNMENT = 16 };

static void *allocate(size_t size, size_t alignment, int flags) {
  void *block = __tine_allocate(size, alignment, flags);
  if (!block)
    errno = ENOMEM;
  return block;
}

// What ASan refuses to allocate. The path goes on with glibc's answer.
static inline void check_request(bool is_wrong, const char *message) {
  __tine_check("invalid-allocation", is_wrong, message);
}

static bool is_power_of_two(size_t number) { return (number != 0) & !(number & (number - 1)); }

// A product that overflows becomes a size that no allocation can have.
static size_t array_size(size_t count, size_t size) {
  size_t total;
  bool overflows = __builtin_mul_overflow(count, size, &total);
  check_request(overflows, "the number of items times their size overflows");
  return overflows ? SIZE_MAX : total;
}

// The block always moves, so that a stale pointer to it is always caught.
static void *reallocate(void *block, size_t size, int flags) {
  if (!block)
    return allocate(size, DEFAULT_ALIGNMENT, flags);
  size_t old_size = __tine_block_size(block);
  void *moved = NULL;
  if (size != 0) {
    moved = allocate(size, DEFAULT_ALIGNMENT, flags);
    if (!moved)
      return NULL;
    __tine_copy(moved, block, old_size < size ? old_size : size);
  }
  __tine_free(block);
  return moved;
}

void *malloc(size_t size) { return allocate(size, DEFAULT_ALIGNMENT, 0); }

void *calloc(size_t count, size_t size) {
  return allocate(array_size(count, size), DEFAULT_ALIGNMENT, TINE_ZEROED);
}

void *realloc(void *block, size_t size) { return reallocate(block, size, 0); }

void *reallocarray(void *block, size_t count, size_t size) {
  return realloc(block, array_size(count, size));
}

void free(void *block) { __tine_free(block); }

size_t malloc_usable_size(void *block) { return block ? __tine_block_size(block) : 0; }

// An alignment that is not a power of two is rounded up to one.
void *memalign(size_t alignment, size_t size) {
  check_request(alignment & (alignment - 1), "the alignment is not a power of two");
  if (alignment > SIZE_MAX / 2 + 1) {
    errno = EINVAL;
    return NULL;
  }
  size_t power = DEFAULT_ALIGNMENT;
  while (power < alignment)
    power *= 2;
  return allocate(size, power, 0);
}

void *aligned_alloc(size_t alignment, size_t size) {
  check_request(alignment == 0, "the alignment is not a power of two");
  return memalign(alignment, size);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
  bool is_invalid = (alignment < sizeof(void *)) | !is_power_of_two(alignment);
  check_request(is_invalid,
                "the alignment is not a power of two and a multiple of a pointer's size");
  if (is_invalid)
    return EINVAL;
  void *block = memalign(alignment, size);
  if (!block)
    return ENOMEM;
  *result = block;
  return 0;
}

// There is nothing to tune, and nothing to give back to the system.
int mallopt(UNUSED int option, UNUSED int value) { return 1; }
int malloc_trim(UNUSED size_t padding) { return 0; }

// musl's names for memory that never passes to the program, and so never to its own allocator.

void *__libc_malloc(size_t size) { return allocate(size, DEFAULT_ALIGNMENT, TINE_NEVER_FAILS); }

void *__libc_calloc(size_t count, size_t size) {
  return allocate(array_size(count, size), DEFAULT_ALIGNMENT, TINE_ZEROED | TINE_NEVER_FAILS);
}

void *__libc_realloc(void *block, size_t size) { return reallocate(block, size, TINE_NEVER_FAILS); }

void __libc_free(void *block) { __tine_free(block); }
