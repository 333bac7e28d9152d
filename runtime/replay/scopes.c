// Memory for locals that is used once, so that AddressSanitizer sees a pointer from an earlier
// turn.
#include "inserted.h"

#include <stdbool.h>
#include <sys/mman.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
void __asan_poison_memory_region(const volatile void *address, size_t size) __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void *address, size_t size) __attribute__((weak));
// NOLINTEND(bugprone-reserved-identifier)

enum { CHUNK_BYTES = 1 << 20, MOST_BYTES = 256 << 20, GAP_BYTES = 64 };

// Poisoned memory, with a gap on each side; NULL once a long loop has used too much.
static char *allocate(size_t size, size_t alignment) {
  static char *next, *end;
  static size_t mapped;
  alignment = alignment < GAP_BYTES ? GAP_BYTES : alignment;
  size_t needed = size + alignment + 2 * (size_t)GAP_BYTES;
  if (needed > (size_t)(end - next)) {
    size_t bytes = needed + CHUNK_BYTES;
    char *chunk = mapped > MOST_BYTES ? MAP_FAILED
                                      : mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (chunk == MAP_FAILED)
      return NULL;
    __asan_poison_memory_region(chunk, bytes);
    mapped += bytes;
    next = chunk;
    end = chunk + bytes;
  }
  char *start = next + GAP_BYTES;
  start += -(uintptr_t)start % alignment;
  next = start + size;
  return start;
}

void tine_replay_enter_scope(struct replay_scope *scope, size_t size, size_t alignment) {
  if (scope->is_alive || !__asan_poison_memory_region)
    return;
  char *fresh = allocate(size, alignment);
  scope->address = fresh ? fresh : scope->address;
  scope->is_alive = true;
  __asan_unpoison_memory_region(scope->address, size);
}

void tine_replay_leave_scope(struct replay_scope *scope, size_t size, size_t alignment) {
  (void)alignment;
  if (scope->is_alive)
    __asan_poison_memory_region(scope->address, size);
  scope->is_alive = false;
}
